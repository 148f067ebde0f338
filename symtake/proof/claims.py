"""A claim: two sides, a relation, ranges of integers, and equations that tie other symbols."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Any

import sympy as sp

from symtake.algebra.counting import Binomial, Power
from symtake.algebra.formula import Formula
from symtake.algebra.latex import JournalPrinter, Typeset
from symtake.algebra.numbers import exact
from symtake.algebra.plain import to_text
from symtake.algebra.sums import Summation
from symtake.errors import InputError, UnsupportedError, brief
from symtake.proof.sizes import basis, expanded, require_few_solutions, require_small

Range = tuple[sp.Symbol, sp.Expr, sp.Expr]
RELATIONS = {"=": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
# Where each function needs a whole number.
_WHOLE = {sp.Pow: 1, Power: 1, sp.binomial: 1, Binomial: 1, sp.rf: 1, sp.ff: 1, sp.Mod: 0}
_WHOLE |= dict.fromkeys([sp.factorial, sp.fibonacci, sp.lucas, sp.harmonic, sp.catalan], 0)
_WHOLE |= dict.fromkeys([sp.floor, sp.ceiling, sp.Abs], 0)


def substituted(value: sp.Basic, values: dict[sp.Symbol, sp.Expr]) -> sp.Basic:
    """An expression with some free symbols replaced, and nothing simplified."""
    values = {symbol: new for symbol, new in values.items() if symbol in value.free_symbols}
    if not values or value.is_Symbol:
        return values.get(value, value)
    if isinstance(value, sp.Sum | sp.Product | Summation):
        named = sp.Tuple(*values, *values.values()).free_symbols
        if clash := named.intersection(value.bound_symbols):
            raise InputError(f"{min(map(str, clash))} is in given and is an index too; rename one")
    elif not isinstance(value, sp.Add | sp.Mul | sp.Pow | sp.Function | sp.Max | sp.Min | sp.Tuple):
        return value.subs(values, simultaneous=True)
    parts = [substituted(part, values) for part in value.args]
    if isinstance(value, sp.Add | sp.Mul | sp.Pow | sp.binomial):
        return value.func(*parts, evaluate=False)
    return value.func(*parts)


def _put(polynomial: sp.Expr, values: dict[sp.Symbol, sp.Expr]) -> sp.Expr:
    require_small(substituted(polynomial, values))
    return sp.expand(polynomial.xreplace(values))


@dataclass(frozen=True, repr=False)
class Claim(Typeset):
    """`given` holds expressions that are 0."""

    left: sp.Expr
    relation: str
    right: sp.Expr
    ranges: tuple[Range, ...] = ()
    given: tuple[sp.Expr, ...] = ()

    # SymPy simplifies what it unpickles, so a claim from text is pickled as the call that read it.
    recipe: Any = field(default=None, compare=False)

    def __reduce__(self) -> Any:
        return self.recipe or (
            Claim,
            (self.left, self.relation, self.right, self.ranges, self.given),
        )

    def __post_init__(self) -> None:
        variables = [variable for variable, _, _ in self.ranges]
        if len(set(variables)) < len(variables):
            raise InputError("a variable has two ranges")
        symbols = sp.Tuple(self.left, self.right, *self.given, *variables).free_symbols
        if len({symbol.name for symbol in symbols}) < len(symbols):
            raise InputError("two symbols have one name but different assumptions; use just one")
        if not all(symbol.is_commutative for symbol in symbols):
            raise UnsupportedError("the symbols of a claim must commute")
        limits = sp.Tuple(*(end for _, *ends in self.ranges for end in ends))
        needed = limits.free_symbols.union(*map(_whole_symbols, (self.left, self.right)))
        needed |= symbols if self.relation not in ("=", "!=") else set()
        if missing := sorted(map(str, needed - set(variables))):
            raise InputError(
                f"{missing[0]} needs a range of integers, as in 'for {missing[0]} >= 0'"
            )
        self._check_given(variables)
        if sp.Tuple(self.left, self.right).has(sp.oo, -sp.oo):
            raise UnsupportedError("a claim must be finite; state it for the partial sums")
        self.nesting  # noqa: B018 (it refuses ranges that depend on each other)

    def _check_given(self, variables: list[sp.Symbol]) -> None:
        if any(tie.has(*variables) or not expanded(tie).is_polynomial() for tie in self.given):
            raise InputError("given takes polynomial equations in symbols that have no range")
        if not all(map(has_rational_coefficients, self.ties)):
            raise UnsupportedError(
                "a given equation needs rational coefficients, unless it gives a symbol outright"
            )
        require_few_solutions(self.ties)
        if self.ties and basis(self.ties).exprs == [1]:
            raise InputError("the given equations contradict each other")

    @cached_property
    def nesting(self) -> list[Range]:
        """The ranges, each after those that its ends depend on."""
        by_variable = {entry[0]: entry for entry in self.ranges}
        needs = {v: (low.free_symbols | high.free_symbols) for v, low, high in self.ranges}
        try:
            return [by_variable[variable] for variable in TopologicalSorter(needs).static_order()]
        except CycleError:
            raise InputError("the ranges depend on each other in a circle") from None

    @cached_property
    def _solved(self) -> tuple[dict[sp.Symbol, sp.Expr], list[sp.Expr]]:
        """Values for the symbols that an equation gives outright, and the other equations."""
        values: dict[sp.Symbol, sp.Expr] = {}
        ties = [expanded(tie) for tie in self.given]
        while found := [
            (t, s) for t in ties for s in sorted(t.free_symbols, key=str) if t.diff(s).is_Rational
        ]:
            tie, symbol = found[-1]
            change = {symbol: sp.expand(symbol - tie / tie.diff(symbol))}
            values = {old: _put(v, change) for old, v in values.items()} | change
            ties = [_put(tie, change) for tie in ties]
        if any(tie.is_number and tie != 0 for tie in ties):
            raise InputError("the given equations contradict each other")
        return values, [tie for tie in ties if tie != 0]

    @property
    def fixed(self) -> dict[sp.Symbol, sp.Expr]:
        return self._solved[0]

    @property
    def ties(self) -> list[sp.Expr]:
        return self._solved[1]

    @cached_property
    def sides(self) -> tuple[sp.Expr, sp.Expr]:
        """The two sides, without the symbols that the given equations fix."""
        return substituted(self.left, self.fixed), substituted(self.right, self.fixed)

    def _conditions(self, show: Any, signs: dict[str, str]) -> list[str]:
        found = []
        for variable, low, high in self.ranges:
            if low.is_infinite and high.is_infinite:
                found.append(f"{show(variable)} {signs['in']}")
            elif high.is_infinite:
                found.append(f"{show(variable)} {signs['>=']} {show(low)}")
            else:
                found.append(
                    f" {signs['<=']} ".join(
                        map(show, [low, variable, high][bool(low.is_infinite) :])
                    )
                )
        return found + [f"{show(tie)} = 0" for tie in self.given]

    @property
    def _text(self) -> str:
        """The text that the claim was read from, if that is all of it."""
        text, *more = self.recipe[1] if self.recipe else ("",)
        return "" if any(more) else " ".join(text.split())

    def __repr__(self) -> str:
        if self._text:
            return self._text
        conditions = ", ".join(self._conditions(to_text, {"<=": "<=", ">=": ">=", "in": "in Z"}))
        return (
            f"{to_text(self.left)} {self.relation} {to_text(self.right)}"
            + f" for {conditions}" * bool(conditions)
        )

    def _journal(self, printer: JournalPrinter) -> str:
        try:
            return self._typeset(printer)
        except (ZeroDivisionError, ValueError, TypeError):  # SymPy evaluates to order its terms
            if not self._text:
                raise
            return printer(self._text)

    def _typeset(self, printer: JournalPrinter) -> str:
        conditions = r",\ ".join(self._conditions(printer, {**RELATIONS, "in": r"\in \mathbf{Z}"}))
        relation = f"{printer(self.left)} {RELATIONS[self.relation]} {printer(self.right)}"
        return relation + rf" \allowbreak\qquad ({conditions})" * bool(conditions)


def has_rational_coefficients(value: sp.Expr) -> bool:
    """Whether an expression is a rational function of its symbols over the rationals."""
    if value.is_Add or value.is_Mul or (value.is_Pow and value.exp.is_Integer):
        return all(map(has_rational_coefficients, value.args))
    return bool(value.is_Rational or value.is_Symbol)


def _whole_symbols(value: sp.Basic) -> set[sp.Symbol]:
    """The free symbols that stand where only a whole number makes sense."""
    if isinstance(value, Formula):
        return value._whole_symbols()
    found: set[sp.Symbol] = set().union(*map(_whole_symbols, value.args))
    if isinstance(value, Summation):
        found |= sp.Tuple(*value.parameters).free_symbols
    elif isinstance(value, sp.Sum | sp.Product):
        found |= sp.Tuple(*(end for limit in value.limits for end in limit[1:])).free_symbols
    elif value.func in _WHOLE:
        found |= value.args[_WHOLE[value.func]].free_symbols
    return found & value.free_symbols if found else found


def checked_range(entry: Any) -> Range:
    if not isinstance(entry, Sequence | sp.Tuple) or isinstance(entry, str) or len(entry) != 3:
        raise InputError(f"a range is (variable, low, high), not {brief(entry)}")
    if not isinstance(entry[0], sp.Symbol):
        raise InputError(f"a range's variable must be a Symbol, not {brief(entry[0])}")
    infinite = {float("inf"): sp.oo, -float("inf"): -sp.oo}
    low, high = (
        infinite[e] if isinstance(e, float) and e in infinite else exact(e, "a range's end")
        for e in entry[1:]
    )
    if low is sp.oo or high is -sp.oo or sp.Tuple(low, high).has(sp.nan, sp.zoo):
        raise InputError(f"the range {brief(entry)} is empty")
    return entry[0], low, high


def equations(given: Any) -> Iterable[sp.Expr]:
    """The user's equations, as expressions that vanish."""
    for equation in (
        [] if given is None else given if isinstance(given, list | tuple | set) else [given]
    ):
        if isinstance(equation, sp.Eq):
            yield exact(equation.lhs - equation.rhs, "a given equation")
        elif equation is not sp.true:
            raise InputError(f"given takes equations, such as Eq(p + q, 1), not {brief(equation)}")


def claim_of(relation: Any, ranges: Iterable[Any], given: Any = None) -> Claim:
    """The claim that a SymPy relation makes."""
    checked = tuple(map(checked_range, ranges))
    if relation is sp.true or relation is sp.false:  # SymPy has decided it already
        relation = sp.Eq(0, int(not relation), evaluate=False)
    if not isinstance(relation, sp.Rel) or not all(
        isinstance(side, sp.Expr) for side in relation.args
    ):
        hint = " (== compares forms; use Eq)" * isinstance(relation, bool)
        raise InputError(
            f"a claim is an equation, an inequality or text, not {brief(relation)}{hint}"
        )
    left, right = (exact(side, "a side of the claim") for side in relation.args)
    return Claim(left, relation.rel_op.replace("==", "="), right, checked, tuple(equations(given)))
