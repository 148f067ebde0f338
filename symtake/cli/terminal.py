"""What every command does around its work: limits, progress and output."""

import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

from symtake import limits
from symtake.algebra.parser import expression
from symtake.algebra.report import Report
from symtake.errors import InputError, brief
from symtake.export.files import write_whole
from symtake.export.graphs import as_dot, graph_report
from symtake.export.render import RENDERERS


@contextmanager
def working(allowances: list[str] | None) -> Iterator[None]:
    """Lift the limits given as ``key=number``, and show long jobs' progress in a terminal."""
    lifted = {}
    for item in (item for text in allowances or () for item in re.split("[,;]", text)):
        key, equals, number = item.partition("=")
        if not equals or not (value := expression(number)).is_Rational:
            raise InputError(f"--allow takes key=number, as in seconds=600, not {brief(item)}")
        lifted[key.strip().lower().replace("-", "_")] = min(float(value), 1e300)
    with limits.allow(**lifted), ExitStack() as stack:
        if sys.stderr.isatty():
            stack.enter_context(limits.watching(_progress_bars(stack)))
        yield


def _progress_bars(stack: ExitStack) -> limits.Watcher:
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    bars = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    tasks: dict[str, TaskID] = {}
    stack.callback(lambda: bars.stop() if tasks else None)

    def show(job: str, done: int | None, total: int | None) -> None:
        if done is not None:
            if job not in tasks:
                bars.start()
                tasks[job] = bars.add_task(job)
            bars.update(tasks[job], completed=done, total=total)
        elif job in tasks:
            bars.remove_task(tasks.pop(job))
            if not tasks:
                bars.stop()

    return show


def _abridged(text: str) -> str:
    """Text for a screen, without the middle of any number that would fill it."""

    def short(match: Any) -> str:
        return f"{match[0][:20]}...({len(match[0]):,} digits)...{match[0][-20:]}"

    text, cuts = re.subn(r"(?<![.0-9])[0-9]{1200,}", short, text)
    return text + "\nA file or a pipe gets every digit.\n" * bool(cuts)


def format_of(format: str | None, output: Path | None) -> str:
    suffixes = {".json": "json", ".csv": "csv", ".tex": "latex", ".dot": "dot"}
    return format or suffixes.get(output.suffix.lower() if output else "", "text")


def deliver(result: Any, format: str | None, output: Path | None) -> None:
    """Print a report or a graph, or write it to a file."""
    format = format_of(format, output)
    if isinstance(result, Report):
        if format == "dot":
            raise InputError("only a tree or a graph has a DOT form")
        text = RENDERERS[format](result)
    else:
        text = as_dot(result) if format == "dot" else RENDERERS[format](graph_report(result))
    if output:
        write_whole(output, text.encode())
    else:
        sys.stdout.write(_abridged(text) if format == "text" and sys.stdout.isatty() else text)
