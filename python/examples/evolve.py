"""Evolves new games from a few parents, and keeps the best of each kind.

The method is MAP-Elites, as in GAVEL (Todd et al., 2024). Children come from mutation and crossover of trees. A game's
concepts choose its cell of the archive, and it stays there until a fitter game of that kind is found.
"""

import argparse
import random
import statistics
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import ludc

PARENTS = ["Catchup", "TicTacToe", "Bridges", "Lancers"]
# Games that agree in these concepts compete for one cell.
TRAITS = (
    "board_square",
    "board_hexagonal",
    "move_place",
    "move_step",
    "move_slide",
    "move_hop",
    "move_again",
    "capture",
)
ENDINGS = ("line", "connection", "no_moves", "material", "reach", "fill", "score")
# A game that fails these in random play is not worth the cost of skilled play.
WORTH_PLAYING = {"balance": 0.3, "agency": 0.5, "completion": 0.5}
MEASURES = ("balance", "decisiveness", "completion", "agency", "coverage", "thinking")
CROSSOVER_RATE = 0.3


class Child(NamedTuple):
    tree: ludc.Tree
    history: list[str]


class Elite(NamedTuple):
    fitness: float
    child: Child


Cell = tuple[str, ...]


def cell_of(concepts: dict[str, float]) -> Cell:
    endings = [f"end_{ending}" for ending in ENDINGS if concepts[f"end_{ending}"] >= 0.5]
    return (*(trait for trait in TRAITS if concepts[trait]), *endings)


def fitness_of(measures: dict[str, float | None]) -> float:
    """The harmonic mean, which is low if any one measure is."""
    return statistics.harmonic_mean(max(measures[name] or 0.0, 0.01) for name in MEASURES)


def breed(parents: list[Child], chance: random.Random) -> Child:
    parent, seed = chance.choice(parents), chance.getrandbits(64)
    if chance.random() < CROSSOVER_RATE:
        tree = parent.tree.cross(chance.choice(parents).tree, seed)
    else:
        tree = parent.tree.mutate(seed)
    return Child(tree, [*parent.history, " -> ".join(side or "nothing" for side in tree.change or ())])


def admit(archive: dict[Cell, Elite], child: Child, row: dict[str, Any]) -> str:
    """Puts the child in the archive if it has earned a cell, and says what became of it."""
    if row["status"] != "ok":
        return str(row["status"])
    cell, fitness = cell_of(row["concepts"]), fitness_of(row["skilled"])
    holder = archive.get(cell)
    if holder and holder.fitness >= fitness:
        return "no better"
    archive[cell] = Elite(fitness, child)
    return "better" if holder else "new kind"


def evolve(founders: list[Child], generations: int, population: int, seed: int, **settings: Any) -> dict[Cell, Elite]:
    chance = random.Random(seed)
    archive: dict[Cell, Elite] = {}
    seen: set[ludc.Tree] = set()
    for generation in range(generations + 1):
        parents = [elite.child for elite in archive.values()] or founders
        brood = [breed(parents, chance) for _ in range(population)] if generation else founders
        children = list({child.tree: child for child in brood if child.tree not in seen}.values())
        seen.update(child.tree for child in children)
        texts = [child.tree.text for child in children]
        rows = ludc.evaluate(texts, seed=seed, max_turns=100, at_least=WORTH_PLAYING, **settings)
        fates = Counter(admit(archive, child, row) for child, row in zip(children, rows, strict=True))
        print(f"generation {generation}: {len(archive)} kinds, {dict(fates)}")
    return archive


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="games to start from, in place of four of ludc's examples")
    parser.add_argument("--generations", type=int, default=4)
    parser.add_argument("--population", type=int, default=24)
    parser.add_argument("--games", type=int, default=20, help="skilled games for each child")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--ray-address", help="a Ray cluster, in place of this machine's cores")
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the fittest game to this new file")
    given = parser.parse_args()
    if given.save and given.save.exists():
        parser.error(f"{given.save} exists already")
    if min(given.population, given.games) < 1:
        parser.error("--population and --games must be at least 1")
    try:
        texts = {file.stem: ludc.load(file).text for file in given.files}
        texts = texts or {name: ludc.example(name) for name in PARENTS}
        founders = [Child(ludc.parse(text), [name]) for name, text in texts.items()]
    except (ludc.Error, OSError) as error:
        parser.error(str(error))
    archive = evolve(
        founders,
        given.generations,
        given.population,
        given.seed,
        skilled_games=given.games,
        ray_address=given.ray_address,
    )
    ranked = sorted(archive.items(), key=lambda item: item[1].fitness, reverse=True)
    print("\nfitness  kind, parent and changes")
    for cell, elite in ranked:
        print(f"{elite.fitness:7.2f}  {' '.join(cell)}", *elite.child.history, sep="\n" + " " * 11)
    if given.save and ranked:
        given.save.write_text(ranked[0][1].child.tree.text, encoding="utf-8")


if __name__ == "__main__":
    main()
