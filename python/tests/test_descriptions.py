import pickle

import ludc
import pytest

TEXT = """(define "Row" (is Line 3)) // é
(game "Café" (players 2) (equipment {(board (square 3)) (piece "Disc" Each)})
    (rules (play (move Add (to (sites Empty)))) (end (if ("Row") (result Mover Win)))))"""


def test_spans_count_characters():
    tree = ludc.parse(TEXT)
    assert all(tree.text[slice(*node.span)] == node.text for node in tree.nodes)
    (line,) = tree.find("is")
    assert TEXT[slice(*line.source_span)] == "(is Line 3)"
    assert (line.kind, line.ludeme, line.parent.ludeme, line.children[0].parent) == ("bool", "is Line", "if", line)


def test_an_edit_gives_a_new_tree_that_plays():
    tree = ludc.parse(TEXT)
    larger = tree.replace(tree.find("square")[0].children[0], "4")
    assert [len(ludc.compile(each.text).start().legal_moves()) for each in (tree, larger)] == [9, 16]
    assert pickle.loads(pickle.dumps(larger)) == larger != tree
    with pytest.raises(ValueError, match="another tree"):
        larger.replace(tree.root, TEXT)
    with pytest.raises(ludc.CompileError):
        tree.replace(tree.find("square")[0], "True")


def test_mutation_stays_within_its_node():
    tree = ludc.parse(TEXT)
    (end,) = tree.find("end")
    children = {tree.mutate(seed, within=end) for seed in range(20)}
    assert len(children) > 10 and tree not in children
    assert {child.find("equipment")[0].text for child in children} == {tree.find("equipment")[0].text}
    with pytest.raises(ValueError, match="no edit"):
        tree.mutate(0, within=tree.root.children[0])


def test_a_prefix_grows_by_pieces_of_any_size():
    text = ludc.parse(TEXT).text
    prefix = ludc.Prefix()
    for start in range(0, len(text), 3):
        assert prefix.status == "open"
        prefix += text[start : start + 3]
        if prefix.status == "complete":
            break
    assert prefix.text.strip() == text.strip()
    assert pickle.loads(pickle.dumps(prefix)).status == "complete"
    assert ludc.Prefix("(gam").next_tokens(within=2) == []
