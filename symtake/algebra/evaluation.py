"""Exact evaluation of SymPy expressions at rational points, by plain loops in FLINT.

No simplification and no summation algorithm is involved, so a value found here can be trusted.
"""

from collections.abc import Callable, Iterable
from functools import reduce
from math import prod
from typing import Any

import sympy as sp
from flint import fmpq, fmpz

from symtake.algebra.numbers import power, to_flint
from symtake.limits import require, tick, track

Point = dict[sp.Symbol, fmpq]
Program = Callable[[Point], fmpq]


class NotRationalError(Exception):
    """The value may exist, but rational arithmetic does not reach it."""


def as_integer(value: fmpq) -> int:
    if value.q != 1:
        raise NotRationalError
    return int(value.p)


def _not_rational() -> fmpq:
    raise NotRationalError


def indices(low: int, high: int) -> Iterable[int]:
    """The integers from low to high, within the limits."""
    if high - low < 64:
        tick("a sum")  # short sums add up when they are nested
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


def _falling(x: fmpq, length: int) -> fmpq:
    require("digits", length * (x.height_bits() + length.bit_length()) // 3, "a product")
    return fmpq(prod(x.p - i * x.q for i in indices(0, length - 1)), x.q**length)


def _binomial(top: fmpq, bottom: fmpq) -> fmpq:
    """SymPy's: the falling factorial over k!, and 0 for k < 0."""
    if (k := as_integer(bottom)) < 0:
        return fmpq(0)
    if top.q != 1:
        return _falling(top, k) / _factorial(bottom)
    return fmpq(
        choose(int(top.p), k) if top >= 0 else choose(k - int(top.p) - 1, k) * (1 - k % 2 * 2)
    )


def _factorial(x: fmpq) -> fmpq:
    if (n := as_integer(x)) < 0:
        raise ZeroDivisionError
    require("digits", n * n.bit_length() * 3 // 10, "a factorial")
    return fmpq(fmpz.fac_ui(n))


def _fibonacci(x: fmpq, *others: fmpq) -> fmpq:
    if others:
        raise NotRationalError
    require("digits", abs(n := as_integer(x)) // 5, "a Fibonacci number")
    return fmpq(fmpz.fib_ui(abs(n)) * (-1 if n < 0 and n % 2 == 0 else 1))


def _harmonic(x: fmpq, order: fmpq | int = 1) -> fmpq:
    if (n := as_integer(x)) < 0:
        raise ZeroDivisionError if order > 0 else NotRationalError
    return sum((power(fmpq(k), -as_integer(fmpq(order))) for k in indices(1, n)), fmpq(0))


def _karr(value: sp.Sum | sp.Product) -> Program:
    """SymPy's convention: with the limits reversed, the terms between them count negatively."""
    *inner, (index, *ends) = value.limits
    term = compiled(value.func(value.function, *inner) if inner else value.function)
    first, last = map(compiled, ends)

    def program(point: Point) -> fmpq:
        low, high = as_integer(first(point)), as_integer(last(point))
        high = high if getattr(value, "is_reversible", True) else max(high, low - 1)
        span = indices(high + 1, low - 1) if high < low else indices(low, high)
        terms = (term({**point, index: fmpq(i)}) for i in span)
        if isinstance(value, sp.Sum):
            return sum(terms, fmpq(0)) * (-1 if high < low else 1)
        return reduce(_product, terms, fmpq(1)) ** (-1 if high < low else 1)

    return program


def _product(left: fmpq, right: fmpq) -> fmpq:
    if (bits := left.height_bits() + right.height_bits()) > 100_000:
        require("digits", bits * 3 // 10, "a product")
    return left * right


OPERATIONS: dict[type, Callable[..., Any]] = {
    sp.Add: lambda *terms: sum(terms),
    sp.Mul: lambda *factors: reduce(_product, factors),
    sp.Pow: lambda base, exponent: power(base, as_integer(exponent)),
    sp.floor: lambda x: fmpq(x.floor()),
    sp.ceiling: lambda x: fmpq(x.ceil()),
    sp.Abs: abs,
    sp.Min: min,
    sp.Max: max,
    sp.Mod: lambda x, y: x - y * (x / y).floor(),
    sp.binomial: _binomial,
    sp.factorial: _factorial,
    sp.gamma: lambda x: _factorial(x - 1),
    sp.fibonacci: _fibonacci,
    sp.lucas: lambda x: _fibonacci(x - 1) + _fibonacci(x + 1),
    sp.harmonic: _harmonic,
    sp.catalan: lambda x: (
        _factorial(2 * x) / _factorial(x) / _factorial(x + 1) if x >= 0 else _not_rational()
    ),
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
    if isinstance(value, sp.Sum | sp.Product):
        return _karr(value)
    if value.func not in OPERATIONS:
        raise NotRationalError
    return applied(OPERATIONS[value.func], value.args)


def applied(operation: Callable[..., Any], arguments: Iterable[sp.Basic]) -> Program:
    """The program that applies an operation to the values of some expressions."""
    programs = [compiled(argument) for argument in arguments]
    return lambda point: operation(*[program(point) for program in programs])
