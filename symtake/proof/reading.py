"""Claims as text: ``sum(k, k, 1, n) = n*(n+1)/2 for n >= 0``, and files of them."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import sympy as sp

from symtake.algebra.parser import Functions, Parser
from symtake.algebra.sums import FiniteProduct, FiniteSum
from symtake.errors import InputError, brief
from symtake.proof.claims import RELATIONS, Claim, Range
from symtake.proof.sizes import require_small


def _sum(term: sp.Expr, index: sp.Expr, low: sp.Expr, high: sp.Expr) -> sp.Expr:
    if not index.is_Symbol:
        raise InputError("write a sum as sum(term, index, low, high)")
    return FiniteSum(term, (index, low, high))


def _product(term: sp.Expr, index: sp.Expr, low: sp.Expr, high: sp.Expr) -> sp.Expr:
    if not index.is_Symbol:
        raise InputError("write a product as product(term, index, low, high)")
    _inert(sp.Max, high, _plus(low, -1))  # so that it may be empty, but never reversed
    return FiniteProduct(term, (index, low, high))


def _inert(function: Any, *arguments: sp.Expr) -> sp.Expr:
    node = sp.Expr.__new__(function, *arguments)
    if function in (sp.Max, sp.Min):
        node._argset = frozenset(arguments)
    return node


_UNARY = {"factorial": sp.factorial, "fibonacci": sp.fibonacci, "lucas": sp.lucas, "abs": sp.Abs}
_UNARY |= {"harmonic": sp.harmonic, "catalan": sp.catalan, "floor": sp.floor}
_UNARY |= {"ceiling": sp.ceiling, "ceil": sp.ceiling}
_BINARY = {"binomial": sp.binomial, "c": sp.binomial, "mod": sp.Mod, "min": sp.Min, "max": sp.Max}
FUNCTIONS: Functions = {
    **{name: (1, partial(_inert, function)) for name, function in _UNARY.items()},
    **{name: (2, partial(_inert, function)) for name, function in _BINARY.items()},
    "sqrt": (1, lambda value: sp.Pow(value, sp.S.Half, evaluate=False)),
    "sum": (4, _sum),
    "product": (4, _product),
}


class _ClaimParser(Parser):
    def _atom(self) -> sp.Expr:
        if self.accept("oo", "inf", "infinity", "∞"):
            return sp.oo
        if self.next.text.lower() in ("for", "given", "and"):
            raise self.expected("a number, a name or '('")
        return sp.pi if self.accept("pi", "π") else super()._atom()

    def chain(self) -> tuple[list[sp.Expr], list[str]]:
        """Expressions with relations between them."""
        values, signs = [self.sum()], []
        while sign := self.accept(*RELATIONS):
            signs.append(sign)
            values.append(self.sum())
        if not signs:
            raise self.expected("an operator or a relation such as =")
        return values, signs

    def clauses(self) -> Iterator[tuple[Any, list[sp.Expr], list[str]]]:
        while True:
            yield self.next, *self.chain()
            if not self.accept(",", ";", "and"):
                return
            self.accept("and")


def _bounds(parser: _ClaimParser) -> list[Range]:
    """Ranges from clauses such as ``n >= 1``, ``0 <= k <= n`` and ``m = 3``."""
    start, clauses = parser.next, list(parser.clauses())
    subjects = []
    for token, values, signs in clauses:
        places = range(1, len(values) - 1) if values[2:] else [0 if values[0].is_Symbol else 1]
        if (
            not all(values[i].is_Symbol for i in places)
            or len({s[0] for s in signs}) > 1
            or "!=" in signs
            or signs.count("=") > 1
        ):
            raise parser.error("write a range as n >= 0 or 0 <= k <= n", token)
        subjects.append([values[i] for i in places])
    named = {variable for group in subjects for variable in group}
    lows: dict[sp.Symbol, list[sp.Expr]] = {}
    highs: dict[sp.Symbol, list[sp.Expr]] = {}
    for (_, values, signs), own in zip(clauses, subjects, strict=True):
        if signs[0][0] == ">":
            values, signs = values[::-1], signs[::-1]
        if values[2:] and values[-1].is_Symbol and values[-1] not in named:
            own = [*own, values[-1]]  # in 0 <= k <= n, nothing else gives n a range
        for i in reversed([i for i, value in enumerate(values) if value in own]):
            variable, gaps = values[i], [int("=" not in sign) for sign in signs]
            lows.setdefault(variable, []), highs.setdefault(variable, [])
            if i:
                first = max(j for j in range(i) if j == 0 or values[j] not in own)
                lows[variable].append(_beyond(values[first], sum(gaps[first:i])))
            if i + 1 < len(values):
                highs[variable].append(_beyond(values[i + 1], -gaps[i]))
            if signs == ["="]:  # it is the other end too
                (highs if i else lows)[variable].append(values[1 - i])

    def end(function: Any, ends: list[sp.Expr], default: sp.Expr) -> sp.Expr:
        if any(value.has(sp.oo) and _infinity(value) != default for value in ends):
            raise parser.error("only a range's lower end may be -oo, and its upper end oo", start)
        ends = [value for value in ends if not value.has(sp.oo)]
        return _inert(function, *ends) if ends[1:] else ends[0] if ends else default

    return [(v, end(sp.Max, lows[v], -sp.oo), end(sp.Min, highs[v], sp.oo)) for v in lows]


def _infinity(value: sp.Expr) -> sp.Expr | None:
    """The infinity that an end is, if it is no more than one with a sign."""
    factors = sp.Mul.make_args(value)
    return sp.Mul(*factors) if all(f in (sp.oo, -sp.oo, 1, -1) for f in factors) else None


def _beyond(value: sp.Expr, steps: int) -> sp.Expr:
    """The integer that lies so many integers strictly above (or below) a value."""
    if not steps or value.has(sp.oo):
        return value
    whole = all(
        part.is_Symbol or part.is_Integer or part.is_Add or part.is_Mul
        for part in sp.preorder_traversal(value)
    )
    if not whole:
        value = _inert(sp.floor if steps > 0 else sp.ceiling, value)
    return _plus(value, steps)


def _plus(value: sp.Expr, steps: int) -> sp.Expr:
    return value + steps if value.is_Atom else sp.Add(value, steps, evaluate=False)


def read_claim(text: str, more: tuple[Range, ...] = (), ties: tuple[sp.Expr, ...] = ()) -> Claim:
    """The claim in a text. Nothing in it is simplified.

    Further ranges and ties may come as SymPy objects, whose symbols are matched by name.
    """
    parser = _ClaimParser(text, FUNCTIONS)
    token, (values, signs) = parser.next, parser.chain()
    if signs[1:]:
        raise parser.error("a claim has one relation; split a chain into several claims", token)
    ranges, given = [], []
    parser.accept(",")
    if parser.accept("for"):
        parser.accept("all")
        ranges = _bounds(parser)
    if parser.accept("given"):
        for token, sides, relations in parser.clauses():
            if relations != ["="]:
                raise parser.error("after 'given' come equations", token)
            if sp.Tuple(*sides).atoms(sp.Function, sp.Max, sp.Min, sp.Product, FiniteSum):
                raise parser.error("given takes polynomial equations, with no functions", token)
            require_small(sp.Tuple(*sides))
            given.append(sides[0] - sides[1])
    parser.finish()
    extra, recipe = sp.Tuple(sp.Tuple(*more), sp.Tuple(*ties)), (read_claim, (text, more, ties))
    more, ties = extra.xreplace({symbol: sp.Symbol(symbol.name) for symbol in extra.free_symbols})
    ranges += [(variable, low, high) for variable, low, high in more]
    return Claim(values[0], signs[0], values[1], tuple(ranges), (*given, *ties), recipe)


def read_lines(content: bytes) -> Iterator[tuple[int, str, str]]:
    """The number, the label and the claim of each line that has one. Columns are kept."""
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if wide and content.startswith(codecs.BOM_UTF32_LE):
        raise InputError("the file is in UTF-32; save it as UTF-8")
    try:
        text = content.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        if wide:
            raise InputError(f"the file is not valid UTF-16: {brief(error.reason)}") from None
        text = content.decode("utf-8-sig", errors="replace")  # only the lines at fault will fail
    for number, line in enumerate(re.split(r"\r\n|[\r\n\u2028\x85]", text.rstrip("\x1a")), 1):
        line = line.partition("#")[0]
        label, colon, claim = line.replace("：", ":").rpartition(":")
        if line.strip("\ufeff\u200b \t\xa0\x0c"):
            yield number, label.strip().lstrip("\ufeff"), " " * len(label + colon) + claim
