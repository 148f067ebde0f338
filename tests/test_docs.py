"""The examples in the manual that doctest does not reach."""

import io
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import sympy as sp
from IPython.core.formatters import DisplayFormatter

import symtake as st

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TEXT = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


@pytest.mark.parametrize(
    "command", sorted(set(re.findall(r"^    symtake (?!repl)(.*)", TEXT, re.MULTILINE)))
)
def test_commands(run, monkeypatch, command):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    Path("claims.txt").write_text(re.search(r"`(row: .*)`", TEXT)[1])
    assert run(*shlex.split(command)) or len(list(Path().iterdir())) == 2


def test_the_table_of_the_paper():
    page = (ROOT / "docs/paper.md").read_text(encoding="utf-8")
    names = {"sp": sp, "st": st}
    exec("\n".join(re.findall(r"^>>> (.* = .*)", page, re.MULTILINE)[:2]), names)
    results = [eval(call, names) for call in re.findall(r"\| `(.*)` \|", page)]
    assert len(results) == 14
    assert [r.status for r in results if hasattr(r, "status")] == ["proved", "refuted", "proved"]


def test_the_tour():
    cells = json.loads((ROOT / "docs/tour.ipynb").read_text(encoding="utf-8"))["cells"]
    names = {}
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        *body, last = cell["source"]
        exec("".join(body), names)
        value = eval(last.rstrip(";"), names)
        shown, _ = DisplayFormatter().format(value)
        assert last.endswith(";") or {"text/latex", "text/markdown"} & set(shown), last


def test_the_repl():
    typed = "Race([1, 2]).p(7)\nS.Half - Race([1, 2]).p(10**4)\nRace('d3').p(n)\n"
    command = [sys.executable, "-m", "symtake", "repl"]
    done = subprocess.run(command, input=typed, capture_output=True, text=True, check=True)
    assert re.search(r"1275\n[-─]+\n4096", done.stdout)
    assert "digits)" in done.stdout
    assert "Traceback" not in done.stderr


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\(([\w/-]+\.\w+)\)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), target


@pytest.mark.parametrize("name", st.__all__)
def test_public_names_have_examples(name):
    assert ">>>" in getattr(st, name).__doc__
