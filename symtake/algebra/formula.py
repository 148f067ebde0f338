"""A formula that knows where it holds, and refuses to be evaluated elsewhere."""

from collections.abc import Callable, Iterable
from typing import Any

import sympy as sp
from sympy.core.symbol import Str
from sympy.printing.precedence import precedence

from symtake.algebra.evaluation import NotRationalError, Point, Program, as_integer, compiled
from symtake.algebra.latex import JournalPrinter
from symtake.algebra.nodes import ExactNode
from symtake.algebra.numbers import meant, power, to_flint, to_sympy
from symtake.algebra.sums import Summation
from symtake.errors import InputError, UnsupportedError, brief


def _is_one(value: sp.Expr) -> bool | None:
    gap = sp.expand(value - 1)
    return bool(abs(gap) < 1e-12) if gap.is_Float else gap.is_zero


# Each test answers True, False, or None while it cannot tell.
_TESTS: dict[str, Callable[[sp.Expr], bool | None]] = {
    "a positive whole number": lambda x: sp.core.logic.fuzzy_and([x.is_integer, x.is_positive]),
    "between 0 and 1": lambda x: sp.core.logic.fuzzy_and(
        [x.is_nonnegative, (1 - x).is_nonnegative]
    ),
    "1": _is_one,
    "nonzero": lambda x: sp.core.logic.fuzzy_not(x.is_zero),
}


class UndefinedError(InputError):
    """A formula has no value, since one of its whole numbers is out of range."""


def condition(name: str, value: Any, requirement: str) -> sp.Tuple:
    """The condition that a named value meets one of the requirements in `_TESTS`."""
    return sp.Tuple(Str(name), value, Str(requirement))


def _holds(name: Str, value: sp.Expr, requirement: Str) -> bool | None:
    if requirement.name != "1":
        value = _exactly(value)
    undefined = not isinstance(value, sp.Expr) or value.has(sp.nan, sp.zoo)
    verdict = False if undefined else _TESTS[requirement.name](value)
    # SymPy's limits and integrals probe with dummies, on both sides of a domain's edge.
    if verdict is False and not value.has(sp.Dummy):
        kind = UndefinedError if requirement.name == "a positive whole number" else InputError
        raise kind(f"{name} must be {requirement} in this formula, not {brief(value)}")
    return verdict


def _exactly(value: sp.Basic) -> sp.Basic:
    """Floats become the fractions that they stand for, or else their binary values."""

    def rational(number: sp.Float) -> sp.Rational:
        if (binary := sp.Rational(number)).is_Integer or (simple := meant(number)) is None:
            return binary
        return to_sympy(simple)

    return value.xreplace({number: rational(number) for number in value.atoms(sp.Float)})


class SequenceTerm(ExactNode):
    """A term of a sequence that has a certified recurrence. Its last argument is the index."""

    is_open = False
    relies_on: tuple[str, ...] = ()

    def __new__(cls, *arguments: Any) -> "SequenceTerm":
        return cls._make(*arguments)

    @property
    def index(self) -> sp.Expr:
        return self.args[-1]

    def at(self, index: Any) -> "SequenceTerm":
        return type(self)(*self.args[:-1], index)

    def value(self, index: int) -> sp.Expr:
        raise NotImplementedError

    def recurrence(self) -> Any:
        raise NotImplementedError

    def doit(self, **hints: Any) -> sp.Expr:
        return self

    def _eval_evalf(self, prec: int) -> sp.Expr:
        return self

    def _compiled(self) -> Program:
        if self.at(0).free_symbols:
            raise NotRationalError
        index = compiled(self.index)

        def program(point: Point) -> Any:
            if (n := as_integer(index(point))) < 1:
                raise ZeroDivisionError
            return to_flint(self.value(n))

        return program


class Formula(ExactNode):
    """An expression with conditions on its symbols. It prints as the expression alone.

    >>> n = sp.Symbol("n")
    >>> formula = Formula(2**n, [condition("the target", n, "a positive whole number")])
    >>> formula, formula.subs(n, 3)
    (2**n, 8)
    >>> formula.subs(n, 0)
    Traceback (most recent call last):
    symtake.algebra.formula.UndefinedError: the target must be a positive whole number ...
    """

    is_open = is_tall = True

    def __new__(cls, body: Any, conditions: Iterable[sp.Tuple], term: Any = 0) -> Any:
        pending = [entry for entry in conditions if not (_holds(*entry) and entry[1].is_number)]
        body = _exactly(sp.sympify(body, strict=True))
        # Once nothing is symbolic it is a plain number, which SymPy cannot mistake.
        return cls._make(body, sp.Tuple(*pending), term) if pending else body.doit()

    @property
    def body(self) -> sp.Expr:
        """The expression, without its conditions."""
        return self.args[0]

    @property
    def term(self) -> sp.Expr:
        """The `SequenceTerm` that this equals, or 0 if none is known."""
        return self.args[2]

    @property
    def precedence(self) -> int:
        return int(precedence(self.body))

    def _eval_subs(self, old: sp.Basic, new: sp.Basic) -> sp.Expr:
        # The conditions go first, so that the body is never built outside them.
        if old in self.free_symbols and not isinstance(new, sp.Expr):
            raise InputError(f"{old} must be a number in this formula, not {brief(new)}")
        conditions = self.args[1]._subs(old, new)
        for entry in conditions:
            _holds(*entry)
        new = _exactly(new)
        for part in self.body.atoms(sp.Pow):  # SymPy would work out a power of any size
            if part.base.is_Rational and (exponent := part.exp._subs(old, new)).is_Integer:
                power(to_flint(part.base), abs(int(exponent)))
        return Formula(self.body._subs(old, new), conditions, self.term._subs(old, new))

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr:
        if symbol in self._whole_symbols():
            raise UnsupportedError(f"{symbol} is a whole number here; take a difference with subs")
        return Formula(self.body.diff(symbol), self.args[1])

    def _whole_symbols(self) -> set[sp.Symbol]:
        whole = (value for _, value, rule in self.args[1] if rule.name == "a positive whole number")
        return {symbol for value in whole for symbol in value.free_symbols}

    def _written_out(self) -> sp.Expr:
        if self._whole_symbols():
            return self
        body = self.body.doit()
        return Formula(body, *self.args[1:]) if body.has(Summation) else body

    def _compiled(self) -> Program:
        body = compiled(self.body)
        values = [(name, compiled(value), rule) for name, value, rule in self.args[1]]

        def program(point: Point) -> Any:
            for name, value, rule in values:
                _holds(name, to_sympy(value(point)), rule)
            return body(point)

        return program

    def _journal(self, printer: JournalPrinter) -> str:
        return printer(self.body)

    def _sympystr(self, printer: Any) -> str:
        return str(printer._print(self.body))

    def _pretty(self, printer: Any) -> Any:
        form = printer._print(self.body)
        return type(form)(*form.parens()) if printer._print_level > 1 else form
