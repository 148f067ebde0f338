"""Text to SymPy expressions, by recursive descent. Nothing is run, and nothing simplified."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from math import prod
from typing import Any, NamedTuple

import sympy as sp
from flint import fmpq, fmpz

from symtake.algebra.numbers import power, to_flint, to_sympy
from symtake.errors import InputError, brief
from symtake.limits import TEXT_LENGTH, TEXT_NESTING, require

# Each maps one character to one, so columns are kept.
_LOOKALIKES = str.maketrans(
    dict.fromkeys("−–‐‑", "-")
    | dict.fromkeys("×·⋅∗", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("\ufeff\u200b", " ")
    | {"⩽": "≤", "⩾": "≥", "，": ",", "；": ";", "：": ":", "（": "(", "）": ")"}
)
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_VULGAR = "¼½¾⅐-⅞"
_TOKEN = re.compile(
    rf"""(?P<space>\s+)
    |(?P<number>(?:[0-9]+(?:_[0-9]+)*(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
    |(?P<vulgar>[{_VULGAR}])
    |(?P<superscript>⁻?[{_SUPERSCRIPTS}]+)
    |(?P<name>[A-Za-zΑ-Ωα-ω][A-Za-zΑ-Ωα-ω0-9_₀-₉]*)
    |(?P<sign>\*\*|<=|>=|==|!=|\.\.|[-+*/^%!(),;:=<>≤≥≠∞])""",
    re.VERBOSE,
)
_SYNONYMS = {"**": "^", "==": "=", "≤": "<=", "≥": ">=", "≠": "!="}

# A function's name maps to its number of arguments and its constructor.
Functions = Mapping[str, tuple[int, Callable[..., Any]]]


class Token(NamedTuple):
    kind: str
    text: str
    column: int


def tidy(text: str) -> str:
    """Text within the cap on length, with pasted look-alikes made plain."""
    if len(text) > TEXT_LENGTH:
        raise InputError(f"the text has {len(text):,} characters; the cap is {TEXT_LENGTH:,}")
    return text.translate(_LOOKALIKES)


def _tokens(text: str) -> list[Token]:
    tokens, position = [], 0
    while position < len(text):
        if not (match := _TOKEN.match(text, position)):
            raise InputError(
                f"column {position + 1}: unexpected {text[position]!r} in {brief(text)}"
            )
        if match.lastgroup != "space":
            spelling = _SYNONYMS.get(match[0], match[0])
            tokens.append(Token(match.lastgroup or "", spelling, position + 1))
        position = match.end()
    return [*tokens, Token("end", "", len(text.rstrip()) + 1)]


def _literal(text: str) -> sp.Rational:
    mantissa, _, exponent = text.lower().replace("_", "").partition("e")
    integer, _, decimals = mantissa.partition(".")
    shift = int(fmpz(exponent.lstrip("+") or 0)) - len(decimals)
    return to_sympy(fmpz(integer + decimals) * power(fmpq(10), shift))


def _negative(value: sp.Expr) -> sp.Expr:
    return -value if value.is_Rational else sp.Mul(-1, value, evaluate=False)


class Parser:
    """A cursor in a text. Products may be written ``2n`` or ``2(n + 1)``, and powers ``n²``."""

    def __init__(self, text: str, functions: Functions | None = None) -> None:
        self.text = tidy(text)
        self.tokens = _tokens(self.text)
        self.functions = functions or {}
        self.position = self.depth = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def error(self, problem: str, token: Token | None = None) -> InputError:
        column = (token or self.next).column
        return InputError(f"column {column}: {problem} in {brief(self.text.strip())}")

    def expected(self, wanted: str) -> InputError:
        found = brief(self.next.text) if self.next.text else "the end"
        return self.error(f"expected {wanted}, found {found}")

    def accept(self, *spellings: str) -> str:
        """Step over the next token if it is one of these, and return it; otherwise ''."""
        if (text := self.next.text.lower()) in spellings:
            self.position += 1
            return text
        return ""

    def expect(self, spelling: str) -> None:
        if not self.accept(spelling):
            raise self.expected(repr(spelling))

    def finish(self) -> None:
        if self.next.kind != "end":
            raise self.expected("an operator or the end")

    def sum(self) -> sp.Expr:
        terms = [self._product()]
        while sign := self.accept("+", "-"):
            terms.append(self._product() if sign == "+" else _negative(self._product()))
        return sp.Add(*terms, evaluate=False)

    def _product(self) -> sp.Expr:
        factors, operator = [self._signed()], ""
        while True:
            last = self.tokens[self.position - 1]
            touching = last.column + len(last.text) == self.next.column
            if (
                touching
                and (last.kind == "number" or last.text == ")")
                and (self.next.kind == "name" or self.next.text == "(")
            ):
                if operator == "/":
                    raise self.error("a/bc is ambiguous; add brackets or a *")
                before = "".join(
                    "0" if token.kind == "number" else token.text
                    for token in self.tokens[max(0, self.position - 4) : self.position]
                )
                if self.next.kind == "name" and re.search(r"(?<![\w])0\^[-+]?0$", before):
                    raise self.error("2^3n is ambiguous; add brackets or a *")
            elif not (operator := self.accept("*", "/")):
                return sp.Mul(*factors, evaluate=False)
            factor = self._signed()
            factors.append(sp.Pow(factor, -1, evaluate=False) if operator == "/" else factor)

    def _signed(self) -> sp.Expr:
        self.depth += 1
        if self.depth > TEXT_NESTING:
            raise self.error(f"more than {TEXT_NESTING} levels of nesting")
        if sign := self.accept("+", "-"):
            value = self._signed() if sign == "+" else _negative(self._signed())
        else:
            value = self._power()
        self.depth -= 1
        return value

    def _power(self) -> sp.Expr:
        value = self._atom()
        if "factorial" in self.functions and self.accept("!"):
            value = self.functions["factorial"][1](value)
        if self.accept("%"):
            return sp.Mul(value, sp.Rational(1, 100), evaluate=False)
        if self.next.kind == "superscript":
            digits = tidy(unicodedata.normalize("NFKC", self.next.text))
            self.position += 1
            return sp.Pow(value, to_sympy(fmpz(digits)), evaluate=False)
        return sp.Pow(value, self._signed(), evaluate=False) if self.accept("^") else value

    def _atom(self) -> sp.Expr:
        token = self.next
        if self.accept("("):
            value = self.sum()
            self.expect(")")
            return value
        if token.kind not in ("number", "vulgar", "name"):
            raise self.expected("a number, a name or '('")
        self.position += 1
        if token.kind == "number":
            return _literal(token.text)
        if token.kind == "vulgar":
            return sp.Rational(*map(int, unicodedata.normalize("NFKC", token.text).split("⁄")))
        if self.next.text == "(":
            return self._call(token)
        return sp.Symbol(unicodedata.normalize("NFKC", token.text))

    def _call(self, name: Token) -> sp.Expr:
        if name.text.lower() not in self.functions:
            raise self.error(f"no function {brief(name.text)} (for a product, write *)", name)
        arity, build = self.functions[name.text.lower()]
        self.expect("(")
        arguments = [self.sum()]
        while self.accept(","):
            arguments.append(self.sum())
        self.expect(")")
        if len(arguments) != arity:
            raise self.error(f"{name.text} takes {arity} arguments, not {len(arguments)}", name)
        try:
            return build(*arguments)
        except InputError as error:
            raise self.error(str(error), name) from None


def expression(text: str) -> sp.Expr:
    """The rational function that a text denotes.

    >>> expression("1 − 50%"), expression("2p*(1-p)²")
    (1/2, 2*p*(1 - p)**2)
    """
    parser = Parser(text)
    tree = parser.sum()
    parser.finish()

    def value(node: sp.Expr) -> sp.Expr:
        if node.is_Atom:
            return node
        parts = [value(part) for part in node.args]
        if not node.is_Pow:
            size = sum(to_flint(part).height_bits() for part in parts if part.is_Rational)
            require("digits", size * 3 // 10, brief(text))
            if all(part.is_Rational for part in parts):  # SymPy's gcd is slow on long numbers
                return to_sympy((sum if node.is_Add else prod)(map(to_flint, parts)))
            return node.func(*parts)
        base, exponent = parts
        if not exponent.is_Integer or (base == 0 and exponent < 0):
            cause = "divides by zero" if exponent.is_Integer else "has a power that is not whole"
            raise InputError(f"{brief(text)} {cause}")
        if base.is_Rational:
            return to_sympy(power(to_flint(base), int(exponent)))
        scale, rest = base.as_content_primitive()
        scale = to_sympy(power(to_flint(scale), int(exponent)))
        return scale * rest**exponent

    return value(tree)
