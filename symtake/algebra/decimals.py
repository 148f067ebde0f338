"""Decimals with every digit right, from enclosures that can be made as tight as asked."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from threading import RLock

import sympy as sp
from flint import arb, ctx, fmpq

from symtake.algebra.numbers import rounded, significant, to_sympy, whole
from symtake.limits import require, tick, timed

Interval = tuple[fmpq, fmpq]
# Given a number of bits, returns an interval around one fixed number, about 2**-bits wide.
Enclosure = Callable[[int], Interval]


_ARB = RLock()


@contextmanager
def precision_of(bits: int) -> Iterator[None]:
    """Arb's working precision. It is one setting for the process, so threads take turns."""
    with _ARB, ctx.workprec(bits):
        yield


def interval(ball: arb) -> Interval:
    """The exact ends of a finite ball."""

    def rational(point: arb) -> fmpq:
        mantissa, exponent = point.man_exp()
        return mantissa * fmpq(2) ** int(exponent)

    middle, radius = rational(ball.mid()), rational(ball.rad())
    return middle - radius, middle + radius


def _refinements(enclose: Enclosure, digits: int) -> Iterator[Interval]:
    require("digits", digits, "this decimal")
    bits = 10 * digits // 3 + 8
    for attempt in count():
        yield enclose(bits)
        tick("refining a decimal")
        bits += 4 << attempt


def decimal(enclose: Enclosure, digits: int) -> sp.Float:
    """The enclosed number, correctly rounded to significant digits."""
    digits = whole(digits, "digits", 1)
    with timed():
        ends = ([rounded(end, digits) for end in ends] for ends in _refinements(enclose, digits))
        return next(low for low, high in ends if low == high)


def decimal_bounds(enclose: Enclosure, digits: int) -> tuple[sp.Rational, sp.Rational]:
    """Short rationals around the enclosed number, less than 10**-digits times its size apart."""
    digits = whole(digits, "digits", 1)
    with timed():
        low, high = next(
            (low, high)
            for low, high in _refinements(enclose, digits)
            if (high - low) * 2 * fmpq(10) ** digits <= min(abs(low), abs(high))
        )
    (below, first), (above, second) = significant(low, digits + 2), significant(high, digits + 2)
    return to_sympy(below.floor() * fmpq(10) ** first), to_sympy(above.ceil() * fmpq(10) ** second)
