"""Timing in a fresh process for each job: CPU time, cold caches, imports left out."""

import multiprocessing
import re
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import symtake


class Run(NamedTuple):
    answer: object
    seconds: float
    megabytes: float


def _peak_megabytes():
    """Linux's high-water mark. That of getrusage would include the parent's."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def _run(job, arguments, prepare):
    for name in symtake.__all__:
        getattr(symtake, name)
    import_module("sympy").Add(*import_module("sympy").symbols("a b"))  # SymPy imports on first use
    if prepare:
        prepare()
    start = time.process_time()
    answer = job(*arguments)
    seconds = time.process_time() - start
    return Run(answer, seconds, _peak_megabytes())


@cache
def measure(job, *arguments, prepare=None, runs=3):
    """The quickest of up to three runs; a job of over a second runs once."""
    done = []
    while len(done) < runs and all(run.seconds < 1 for run in done):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            done.append(pool.submit(_run, job, arguments, prepare).result())
    return min(done, key=lambda run: run.seconds)


def compare(job, ours, baseline, at_least=None, under_megabytes=None):
    """Print a row: how many times as fast as the baseline, and whether the target is met."""
    ratio = baseline.seconds / ours.seconds
    met = ratio >= (at_least or 0) and ours.megabytes < (under_megabytes or float("inf"))
    target = "none" if at_least is None else f"{at_least:.3g}"
    print(
        f"| {job} | {ours.seconds:.3g} s, {ours.megabytes:.0f} MB | {baseline.seconds:.3g} s "
        f"| {ratio:.3g} | {target}{'' if met else ' (missed)'} |",
        flush=True,
    )
