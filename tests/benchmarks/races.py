"""Exact chances and polynomials, against other ways to get them."""

from fractions import Fraction
from itertools import accumulate
from math import comb

import icepool
import sympy as sp

import symtake as st
from tests.benchmarks.measure import compare, measure

SYMBOLS = sp.symbols("p1:4")


def exact(law, n):
    return st.Race(law).p(n)


def icepool_moves(n):
    return list(icepool.d6.time_to_sum(n).quantities())


def integer_table(n):
    """The ways to hold each total below n after k throws of a die, by prefix sums."""
    row, short, ties = [1] + [0] * (n - 1), 1, 0
    for _ in range(n):
        sums = [0] * 7 + list(accumulate(row))
        row = [sums[total + 6] - sums[total] for total in range(n)]
        finished, short = 6 * short - sum(row), sum(row)
        ties = 36 * ties + finished**2
    return (1 - Fraction(ties, 36**n)) / 2


def polynomial(n):
    return st.Race(dict(zip((1, 2, 3), SYMBOLS, strict=True))).p.polynomial(n)


def ring_sums(n):
    """Theorem 7 for the steps 1, 2 and 3, in SymPy's sparse polynomials."""
    ring, _, p2, p3 = sp.ring(SYMBOLS, sp.ZZ)

    def landing(k, total):
        counts = ((2 * k - total + c, total - k - 2 * c, c) for c in range(k + 1))
        return ring({s: comb(k, s[0]) * comb(k - s[0], s[1]) for s in counts if min(s) >= 0})

    ties = ring.zero
    for k in range(1, n + 1):
        ties += (
            landing(k, n) + landing(k - 1, n - 1) * (p2 + p3) + landing(k - 1, n - 2) * p3
        ) ** 2
    return Terms(ties)


class Terms:
    """Carries a ring's element out of its process, after the clock has stopped."""

    def __init__(self, element):
        self.element = element

    def __reduce__(self):
        return dict, (list(self.element.items()),)


def main():
    ours, theirs = measure(exact, "d6", 300), measure(icepool_moves, 300)
    ties = Fraction(sum(ways**2 for ways in theirs.answer), sum(theirs.answer) ** 2)
    assert ours.answer == (1 - ties) / 2
    compare("die, n = 300, against icepool's `time_to_sum`", ours, theirs, 300)

    ours, table = measure(exact, "d6", 3000), measure(integer_table, 3000)
    assert ours.answer == table.answer
    compare("die, n = 3,000, against the integer table", ours, table, 10)

    large = measure(exact, "d6", 30_000)
    assert abs(float(large.answer) - 0.5 + (147 / 160 / sp.pi / 30_000) ** 0.5) < 1e-7
    compare("die, n = 30,000, against itself at 3,000", large, ours, 1 / 300, 1000)

    ours, theirs = measure(polynomial, 200), measure(ring_sums, 200)
    assert (1 - 2 * ours.answer).as_dict(native=True) == theirs.answer
    compare("polynomial, steps {1, 2, 3}, n = 200, against SymPy's `ring`", ours, theirs, 2)
