"""Evolves variants of Catchup by mutating its ludemes, and ranks them by balance and depth.

A mutation knows nothing of types, so some variants do not compile and some never end. `ludc.evaluate` gives each of
those a row that says so, and the rest go on.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import ludc

TOKEN = re.compile(r'"[^"]*"|//.*|[(){}]|[^\s(){}"]+')

# Any member of a family may take the place of another.
FAMILIES = [
    ["<", "<=", ">", ">=", "=", "!="],
    ["+", "-", "*"],
    ["max", "min"],
    ["and", "or"],
    ["Mover", "Next"],
    ["(hex <Size>)", "(hex 4)", "(square 6)", "(square 7)", "(hex Triangle 8)", "(hex Diamond 6)", "(tri Hexagon 3)"],
    [
        "(sites Empty)",
        "(difference (sites Empty) (sites Around (last To)))",
        "(difference (sites Empty) (sites Around (sites Occupied by:Mover)))",
        "(difference (sites Empty) (sites Corners))",
    ],
    [
        "(is Full)",
        "(no Moves Next)",
        "(< (count Sites in:(sites Empty)) 8)",
        '(> "Largest" 9)',
    ],
    [
        "(byCascade (sizes Group Player))",
        "(result Mover Win)",
        "(result Mover Loss)",
        "(byScore {(score P1 (count Groups if:(= (who at:(to)) P1))) (score P2 (count Groups if:(= (who at:(to)) P2)))})",
    ],
]


def changes(text: str) -> Iterator[tuple[int, int, list[str]]]:
    """Each word, number or ludeme of the rules that can be changed, with what it could become."""
    openings: list[int] = []
    for token in TOKEN.finditer(text.split("(option")[0]):
        if token[0] == "(":
            openings.append(token.start())
            continue
        start = openings.pop() if token[0] == ")" else token.start()
        old = text[start : token.end()]
        if old.isdigit():
            yield start, token.end(), [str(int(old) + 1), str(abs(int(old) - 1))]
        for family in FAMILIES:
            if old in family:
                yield start, token.end(), [new for new in family if new != old]


def mutate(text: str, chance: random.Random) -> tuple[str, str]:
    """A variant, and a note of what was changed."""
    start, end, choices = chance.choice(list(changes(text)))
    new = chance.choice(choices)
    line = text.count("\n", 0, start) + 1
    return text[:start] + new + text[end:], f"line {line}: {text[start:end]} -> {new}"


class Variant(NamedTuple):
    fitness: float
    balance: float
    depth: float
    notes: list[str]
    text: str


def judged(text: str, notes: list[str], analysis: dict[str, Any]) -> Variant:
    """Balance is 1 if skilled players win equally and never draw. Depth is 1 if the longer thinker always wins."""
    wins = [seat["value"] for seat in analysis["skilled"]["wins"]]
    balance = min(wins) * len(wins)
    # The low end of the interval, so that a lucky sample does not pass for depth.
    depth = max(0.0, 2 * analysis["thinking"]["low"] - 1) if len(wins) == 2 else 0.0
    return Variant(balance * depth, balance, depth, notes, text)


def evolve(generations: int, population: int, seed: int, **settings: Any) -> list[Variant]:
    """The playable variants that were tried, the best first. Of those that play alike, only the earliest is kept."""
    chance, ranked = random.Random(seed), list[Variant]()
    parents = [Variant(0, 0, 0, [], ludc.example("Catchup"))]
    seen: set[str] = set()
    behaviours: set[str] = set()
    for generation in range(1, generations + 1):
        children: dict[str, list[str]] = {parents[0].text: []} if generation == 1 else {}
        for parent in chance.choices(parents, k=population):
            text, note = mutate(parent.text, chance)
            if text not in seen:
                children.setdefault(text, [*parent.notes, note])
        seen.update(children)
        statuses: Counter[str] = Counter()
        for text, row in zip(children, ludc.evaluate(list(children), seed=seed, **settings), strict=True):
            if row["status"] != "ok":
                statuses[row["status"]] += 1
                continue
            # With one seed, a change that has no effect gives the very same games.
            behaviour = repr([row["analysis"]["random"], row["analysis"]["skilled"]])
            statuses["nothing new" if behaviour in behaviours else "ok"] += 1
            if behaviour not in behaviours:
                behaviours.add(behaviour)
                ranked.append(judged(text, children[text], row["analysis"]))
        ranked.sort(reverse=True)
        parents = ranked[: max(population // 4, 1)] or parents
        print(f"generation {generation}: best {parents[0].fitness:.2f}, {dict(statuses)}")
    return ranked


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generations", type=int, default=4)
    parser.add_argument("--population", type=int, default=24)
    parser.add_argument("--games", type=int, default=60, help="skilled games for each variant")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--ray-address", help="a Ray cluster, in place of this machine's cores")
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the best variant to this new file")
    given = parser.parse_args()
    if given.save and given.save.exists():
        parser.error(f"{given.save} exists already")
    ranked = evolve(
        given.generations, given.population, given.seed, skilled_games=given.games, ray_address=given.ray_address
    )
    print("\nfitness  balance  depth  changes")
    for variant in ranked[:5]:
        notes = ("\n" + " " * 25).join(variant.notes) or "none: this is Catchup"
        print(f"{variant.fitness:7.2f}  {variant.balance:7.2f}  {variant.depth:5.2f}  {notes}")
    if given.save and ranked:
        given.save.write_text(ranked[0].text)


if __name__ == "__main__":
    main()
