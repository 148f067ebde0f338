"""Exact evaluation of SymPy expressions at rational points, by plain loops in FLINT.

No simplification and no summation algorithm is involved, so a value found here can be trusted.
"""

from collections.abc import Callable, Iterable
from math import prod
from typing import Any

import sympy as sp
from flint import fmpq, fmpz

from symtake.algebra.numbers import power, to_flint
from symtake.limits import require, track

Point = dict[sp.Symbol, fmpq]
Program = Callable[[Point], fmpq]


class NotRationalError(Exception):
    """The value may exist, but rational arithmetic does not reach it."""


def as_integer(value: fmpq) -> int:
    if value.q != 1:
        raise NotRationalError
    return int(value.p)


def indices(low: int, high: int) -> Iterable[int]:
    """The integers from low to high, within the limits."""
    if high - low < 64:
        return range(low, high + 1)
    require("terms", high - low + 1, "a sum")
    return track(range(low, high + 1), "a sum", high - low + 1)


def choose(top: int, bottom: int) -> fmpz:
    """The binomial coefficient, 0 unless 0 <= bottom <= top."""
    if not 0 <= bottom <= top:
        return fmpz(0)
    bottom = min(bottom, top - bottom)
    if top > 10_000:
        require("digits", min(top, bottom * top.bit_length()) * 3 // 10, "a binomial coefficient")
    if top < 2**63:
        return fmpz.bin_uiui(top, bottom)
    return fmpz(top - bottom + 1).rising(bottom) // fmpz.fac_ui(bottom)


OPERATIONS: dict[type, Callable[..., Any]] = {
    sp.Add: lambda *terms: sum(terms),
    sp.Mul: lambda *factors: prod(factors),
    sp.Pow: lambda base, exponent: power(base, as_integer(exponent)),
    sp.floor: lambda x: fmpq(x.floor()),
    sp.ceiling: lambda x: fmpq(x.ceil()),
    sp.Abs: abs,
    sp.Min: min,
    sp.Max: max,
}


def compiled(value: sp.Basic) -> Program:
    """A function that evaluates an expression at a point.

    It raises ZeroDivisionError where the expression is undefined. One of our own nodes takes part
    by defining ``_compiled``.

    >>> x = sp.Symbol("x")
    >>> compiled(sp.floor(x / 2) + 1 / x)({x: fmpq(3)})
    4/3
    """
    if value.is_Rational:
        constant = to_flint(value)
        return lambda point: constant
    if value.is_Symbol:
        return lambda point: point[value]
    if hasattr(value, "_compiled"):
        program: Program = value._compiled()
        return program
    if value.func not in OPERATIONS:
        raise NotRationalError
    return applied(OPERATIONS[value.func], value.args)


def applied(operation: Callable[..., Any], arguments: Iterable[sp.Basic]) -> Program:
    """The program that applies an operation to the values of some expressions."""
    programs = [compiled(argument) for argument in arguments]
    return lambda point: operation(*[program(point) for program in programs])
