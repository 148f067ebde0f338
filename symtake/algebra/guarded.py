"""Exact real numbers that SymPy's `evalf` would get wrong, or could not evaluate at all."""

from collections.abc import Hashable
from functools import cache, partial, reduce
from operator import add, mul
from typing import Any, Protocol

import sympy as sp
from flint import acb, arb, ctx, fmpz_poly

from symtake.algebra.decimals import Enclosure, Interval, decimal_bounds, interval
from symtake.algebra.latex import JournalPrinter
from symtake.algebra.nodes import ExactNode
from symtake.algebra.numbers import to_flint
from symtake.errors import UnsupportedError, brief
from symtake.limits import tick


def ball(value: sp.Expr) -> acb:
    """A constant made of rationals, roots, π and hypergeometric series, as a ball."""

    @cache
    def of(part: sp.Expr) -> acb:
        if part.is_Rational:
            return acb(to_flint(part))
        if part in (sp.pi, sp.I):
            return acb.pi() if part is sp.pi else acb(0, 1)
        if isinstance(part, sp.CRootOf):
            near = complex(part.eval_approx(15))
            roots = fmpz_poly([int(c) for c in part.poly.all_coeffs()[::-1]]).complex_roots()
            return min((root for root, _ in roots), key=lambda root: abs(complex(root) - near))
        if isinstance(part, sp.hyper):
            return of(part.argument).hypgeom(list(map(of, part.ap)), list(map(of, part.bq)))
        if part.is_Pow:
            return of(part.base) ** (int(part.exp) if part.exp.is_Integer else of(part.exp))
        if part.is_Add or part.is_Mul or isinstance(part, Guarded):
            return reduce(add if part.is_Add else mul, map(of, part.args))
        raise UnsupportedError(f"there is no proved decimal for {brief(part)}")

    return of(value)


def enclosed(value: sp.Expr, bits: int) -> Interval:
    """An interval around a real constant, however much its terms cancel."""
    precision = bits + 64
    while True:
        with ctx.workprec(precision):
            found = ball(value).real
            if found.is_finite() and found.rad() * 2**bits < abs(found.mid()).max(
                arb(2) ** -(bits**2)
            ).min(1):
                return interval(found)
        tick("a decimal")
        precision *= 2


def _evalf(enclose: Enclosure, prec: int) -> sp.Expr:
    low, high = decimal_bounds(enclose, prec * 3 // 10 + 1)
    return ((low + high) / 2)._evalf(prec)


class Guarded(ExactNode):
    """A nonzero real closed form whose terms may cancel. `doit` gives the bare expression."""

    is_open = is_tall = is_real = True

    def __new__(cls, value: Any) -> "Guarded":
        return cls._make(value)

    @property
    def precedence(self) -> int:
        return int(sp.printing.precedence.precedence(self.args[0]))

    def doit(self, **hints: Any) -> sp.Expr:
        return self.args[0]

    def _eval_simplify(self, **options: Any) -> sp.Expr:
        return self

    def _eval_expand_basic(self, **hints: Any) -> sp.Expr:
        return self

    def expand(self, *arguments: Any, **hints: Any) -> sp.Expr:
        return self

    def _eval_evalf(self, prec: int) -> sp.Expr:
        return _evalf(partial(enclosed, self.args[0]), prec)

    def _sympystr(self, printer: Any) -> str:
        return str(printer._print(self.args[0]))

    def _journal(self, printer: JournalPrinter) -> str:
        return printer(self.args[0])


def guarded(value: sp.Expr) -> sp.Expr:
    """A closed form, bare if its numbers are small enough for SymPy to evaluate it safely."""
    small = all(to_flint(number).height_bits() < 64 for number in value.atoms(sp.Rational))
    return value if value.is_Rational or (small and not value.has(sp.CRootOf)) else Guarded(value)


class Definition(Hashable, Protocol):
    """A convergent series: its text, its LaTeX, and proved intervals around its sum."""

    @property
    def slow(self) -> bool: ...

    def latex(self, printer: JournalPrinter) -> str: ...

    def enclose(self, bits: int) -> Interval: ...


class Defined(ExactNode):
    """The sum of a series that has no closed form here. `evalf` gives proved digits."""

    is_open = is_tall = is_summation = is_real = True
    definition: Definition

    def __new__(cls, definition: Definition) -> "Defined":
        node = cls._make()
        node.definition = definition
        return node

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return Defined, (self.definition,)

    def _hashable_content(self) -> tuple[Any, ...]:
        return hash(self.definition), self.definition

    def sort_key(self, order: object = None) -> Any:
        return (9, 0, "Defined"), (1, (str(self.definition),)), sp.S.One.sort_key(), sp.S.One

    @property
    def func(self) -> Any:
        return lambda: self

    @property
    def is_number(self) -> bool:
        # SymPy evaluates numbers to 15 digits just to print them in order.
        return not self.definition.slow

    def doit(self, **hints: Any) -> sp.Expr:
        return self

    def _eval_evalf(self, prec: int) -> sp.Expr:
        return _evalf(self.definition.enclose, prec)

    def _sympystr(self, printer: Any) -> str:
        return str(self.definition)

    def _journal(self, printer: JournalPrinter) -> str:
        return self.definition.latex(printer)
