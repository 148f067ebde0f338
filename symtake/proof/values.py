"""The values of a claim's sides at a point that rational arithmetic does not reach."""

from collections.abc import Iterable
from contextlib import suppress
from operator import eq, ge, gt, le, lt, ne
from typing import Any

import sympy as sp
from flint import fmpq
from sympy.core.assumptions import check_assumptions
from sympy.core.function import AppliedUndef

from symtake.algebra.evaluation import NotRationalError, compiled, indices
from symtake.algebra.formula import UndefinedError
from symtake.algebra.numbers import power, to_flint, to_sympy
from symtake.algebra.sums import FiniteProduct, FiniteSum
from symtake.errors import InputError, SymtakeError, UnsupportedError, brief
from symtake.limits import require, tick
from symtake.proof.claims import Claim, has_rational_coefficients
from symtake.proof.sizes import basis, expanded, require_small

RELATES = {"=": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}
Place = dict[sp.Symbol, sp.Expr]


def if_defined(function: Any, *arguments: Any) -> Any:
    """A value, or None where it is undefined."""
    try:
        return function(*arguments)
    except (ZeroDivisionError, UndefinedError):
        return None


def written_out(value: sp.Basic, point: Place) -> sp.Expr:
    """The value at a point in SymPy's arithmetic, with our own loop for every sum."""
    tick("evaluating the claim")
    if value.free_symbols <= set(point):
        with suppress(NotRationalError):
            return to_sympy(compiled(value)({s: to_flint(v) for s, v in point.items()}))
    if isinstance(value, sp.Sum | sp.Product | FiniteSum):
        return _looped(value, point)
    try:
        if isinstance(value, sp.Piecewise):
            result = _piece(value, point)
        elif isinstance(value, sp.Add | sp.Mul | sp.Pow | sp.Function | sp.Max | sp.Min):
            result = _applied(value, point)
        else:
            result = value.subs(point).doit()
    except SymtakeError:
        raise
    except (ValueError, TypeError, NotImplementedError) as error:
        raise UnsupportedError(f"SymPy cannot evaluate {brief(value)} at {point}") from error
    if result.has(sp.zoo, sp.nan, sp.oo, -sp.oo):
        raise ZeroDivisionError
    return result


def _looped(value: sp.Expr, point: Place) -> sp.Expr:
    *inner, (index, *ends) = value.args[1:]
    term = value.func(value.args[0], *inner) if inner else value.args[0]
    low, high = (written_out(end, point) for end in ends)
    if not (low.is_Integer and high.is_Integer):
        raise InputError(f"the limits of {brief(value)} are not whole numbers at {point}")
    backwards = high < low and not isinstance(value, FiniteSum | FiniteProduct)
    span = indices(*map(int, (high + 1, low - 1) if backwards else (low, high)))
    terms = [written_out(term, {**point, index: sp.Integer(i)}) for i in span]
    if not isinstance(value, sp.Product):
        return sp.Add(*terms) * (-1 if backwards else 1)
    if backwards and 0 in terms:
        raise ZeroDivisionError
    return sp.Mul(*terms) ** (-1 if backwards else 1)


def _piece(value: sp.Piecewise, point: Place) -> sp.Expr:
    """Only the piece that applies is evaluated, since the others may be undefined."""
    for piece, condition in value.args:
        holds = condition.subs(point)
        if holds is sp.true:
            return written_out(piece, point)
        if holds is not sp.false:
            return value.subs(point).doit()
    raise ZeroDivisionError


def _applied(value: sp.Expr, point: Place) -> sp.Expr:
    parts = [written_out(p, point) if isinstance(p, sp.Expr) else p.subs(point) for p in value.args]
    if value.is_Pow and parts[1].is_Rational:
        largest = max((abs(to_flint(r)) for r in parts[0].atoms(sp.Rational)), default=0)
        power(fmpq(10) + largest, 10 * int(parts[1]))
        if not parts[1].is_Integer:
            require_small(sp.Pow(parts[0].as_coeff_Mul()[0], sp.S.Half, evaluate=False))
    elif not (value.is_Add or value.is_Mul):
        largest = max((abs(int(p)) for p in parts if p.is_Rational), default=0)
        require("terms", 100 * largest, brief(value))
    result = value.func(*parts)
    return sp.expand_func(result) if isinstance(result, sp.binomial) else result


def is_plain(symbols: Iterable[sp.Symbol]) -> bool:
    """Whether no assumption narrows the values that some symbols may take."""
    return all(symbol.assumptions0 == {"commutative": True} for symbol in symbols)


def _trial(claim: Claim, symbols: Iterable[sp.Symbol]) -> Place | None:
    """Numbers for the indeterminates that meet their assumptions, if some are easily found."""
    trial = {}
    for i, symbol in enumerate(sorted(symbols, key=sp.default_sort_key)):
        sizes = (sp.Rational(3 + 2 * i, 17 + 4 * i), sp.Integer(3 + 2 * i), sp.Integer(4 + 2 * i))
        numbers = (unit * size for unit in (1, -1, sp.I) for size in sizes)
        trial[symbol] = next((x for x in numbers if check_assumptions(x, symbol)), None)
        if trial[symbol] is None:
            return None
    narrowed = ((s, value) for s, value in claim.fixed.items() if not is_plain([s]))
    return trial if all(check_assumptions(v.subs(trial), s) for s, v in narrowed) else None


def holds(claim: Claim, left: sp.Expr, right: sp.Expr) -> bool:
    """The claim's relation between two values. False is certain, and True only likely."""
    relates, gap = RELATES[claim.relation], left - right
    if claim.ties and has_rational_coefficients(gap):
        # By the Nullstellensatz, it vanishes at every solution when this has none.
        equations = [*claim.ties, 1 - sp.Dummy() * expanded(sp.numer(sp.together(gap)))]
        if basis(equations).exprs == [1]:
            return bool(relates(0, 0))
        if gap.is_Rational or is_plain(sp.Tuple(*claim.given).free_symbols):
            return bool(relates(1, 0))
    elif not claim.ties and not gap.atoms(AppliedUndef):
        symbols = sp.Tuple(gap, *claim.fixed.values()).free_symbols
        if (trial := _trial(claim, filter(lambda s: s.is_Symbol, symbols))) is not None:
            with suppress(sp.PrecisionExhausted, TypeError):
                number = gap.subs(trial)
                if trial and number == 0 and claim.relation == "=":
                    return True
                number = number.evalf(15, strict=True)
                parts = sp.core.evalf.pure_complex(number, or_real=True) or ()
                if any(part.is_Float and part != 0 and part._prec > 20 for part in parts):
                    return bool(relates(number, 0))
    if gap.has(sp.I) and claim.relation not in ("=", "!="):
        raise UnsupportedError(f"an inequality needs real sides, and {brief(gap)} may not be")
    if expanded(gap) == 0 or sp.simplify(gap) == 0:
        return bool(relates(0, 0))
    raise UnsupportedError(f"cannot tell exactly whether {brief(gap)} is 0")
