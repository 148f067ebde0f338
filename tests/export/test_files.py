import csv
import json
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pytest
import sympy as sp
from flint import fmpq
from matplotlib.figure import Figure

import symtake as st
from symtake.export.layout import layout

COIN, MERGE = st.Race([1, 2]), st.MergeNim(keep_last=True)
AWKWARD = '=$a_b$ & \\"<%'


def test_files_carry_every_digit():
    value = COIN.p(10**4)
    plain = sp.Rational(value.p, value.q)
    assert fmpq(json.loads(st.save(plain, "v.json").read_text())["value"]) == fmpq(str(value))
    assert st.save([plain], "v.csv").read_text().splitlines()[1] == f"1,{value}"
    assert (
        st.save([value.q], "b.txt", format="bfile", offset=0).read_text()
        == f"0 {str(value).split('/')[1]}\n"
    )
    assert "digits" in st.save(plain, "v.tex").read_text()


def test_values_over_a_range():
    assert (
        st.save(COIN.p, "p.csv", over=range(2, 4)).read_text() == "target,chance\n2,1/4\n3,3/16\n"
    )
    assert st.save(st.Nim(), "b.txt", format="bfile", over=range(2)).read_text() == "0 0\n1 1\n"


def test_labels_stay_text():
    tree = st.Game(lambda word: ["a:b"] if word == AWKWARD else []).tree(AWKWARD)
    assert AWKWARD in [node.text for node in ElementTree.parse(st.save(tree, "t.svg")).iter()]
    assert json.loads(st.save(tree, "t.json").read_text())["nodes"][0]["label"] == AWKWARD
    assert list(csv.reader(st.save(tree, "t.csv").read_text().splitlines()))[1][1] == "'" + AWKWARD
    assert r'"=$a_b$ &amp; \\\"<%\n+1"' in st.save(tree, "t.dot").read_text()


@pytest.mark.parametrize(
    "graph",
    [MERGE.tree((2, 2, 1)), MERGE.graph((3, 2, 1)), COIN.graph(5), st.Race([0, 1]).graph(2)],
)
def test_no_two_vertices_overlap(graph):
    plan = layout(graph)
    width, height = plan.size
    assert all(
        abs(a.x - b.x) > width or abs(a.y - b.y) > height
        for a, b in combinations(plan.vertices.values(), 2)
    )


def test_a_tree_is_drawn_as_in_a_textbook():
    ax = Figure().add_subplot()
    assert st.draw(MERGE.tree((2, 2, 1), skip_suicidal=True), ax) is ax
    shapes = [type(patch).__name__ for patch in ax.patches]
    assert (shapes.count("Rectangle"), shapes.count("Ellipse")) == (4, 3)
    assert sum(text.get_text() in ("+1", "-1") for text in ax.texts) == 7


def test_plots_show_the_values():
    exact, leading, *_ = st.draw(COIN.p, Figure().add_subplot(), over=range(1, 8)).lines
    assert exact.get_ydata()[-1] == 1275 / 4096
    assert leading.get_ydata()[-1] == pytest.approx(0.5 - (27 / 32 / 7 / sp.pi.evalf()) ** 0.5)
    assert [
        bar.get_height() for bar in st.draw(COIN.length(2), Figure().add_subplot()).patches
    ] == [0.5, 0.25, 0.25]
    assert (
        list(st.draw(st.Subtraction([1]).period(), Figure().add_subplot()).lines[0].get_ydata())
        == [0, 1] * 3
    )


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("SVG", b"<?xml")]
)
@pytest.mark.parametrize(
    "arguments",
    [
        ["tree", 2, 1],
        ["race", "1..9"],
        ["race", 9, "--length"],
        ["period", "--take=1,2", "--misere"],
    ],
    ids=str,
)
def test_pictures_from_the_command_line(run, arguments, suffix, start):
    run(*arguments, "-o", f"picture.{suffix}")
    assert Path(f"picture.{suffix}").read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("thing", "name", "options"),
    [
        (1, "old.xyz", {}),
        (COIN.p(3), "old.png", {}),
        (COIN.p, "old.png", {}),
        (COIN.p, "old.csv", {}),
        ([COIN.p(3)], "old.txt", {"format": "bfile"}),
        (object(), "old.json", {}),
        (nx.DiGraph(), "old.svg", {}),
        ([1], "old.dot", {}),
    ],
)
def test_a_refusal_leaves_the_old_file(thing, name, options):
    Path(name).write_text("old")
    with pytest.raises(st.InputError):
        st.save(thing, name, **options)
    assert [path.read_text() for path in Path().iterdir()] == ["old"]
