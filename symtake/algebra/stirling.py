"""Stirling's series, for products of gamma functions and powers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import sympy as sp

from symtake.algebra.numbers import exact
from symtake.algebra.series import expansion, exponential, term_count
from symtake.algebra.variables import variable
from symtake.errors import InputError, UnsupportedError, brief

_AS_GAMMAS: dict[type, Callable[..., list[tuple[sp.Expr, int]]]] = {
    sp.factorial: lambda x: [(x + 1, 1)],
    sp.gamma: lambda x: [(x, 1)],
    sp.binomial: lambda x, y: [(x + 1, 1), (y + 1, -1), (x - y + 1, -1)],
    sp.RisingFactorial: lambda x, y: [(x + y, 1), (x, -1)],
    sp.FallingFactorial: lambda x, y: [(x + 1, 1), (x - y + 1, -1)],
    sp.catalan: lambda x: [(2 * x + 1, 1), (x + 1, -1), (x + 2, -1)],
}


@dataclass
class _Growth:
    """constant * rate**n * n**power * exp(Σ logarithm[j] / n**j), where power is linear in n."""

    n: sp.Symbol
    logarithm: list[Any]
    constant: sp.Expr = field(default=sp.S.One)
    rate: sp.Expr = field(default=sp.S.One)
    power: sp.Expr = field(default=sp.S.Zero)

    def _linear(self, value: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
        slope = sp.expand(value).diff(self.n)
        if slope.has(self.n) or not value.is_polynomial(self.n):
            raise UnsupportedError(f"{brief(value)} is not linear in {self.n}; try sympy.series")
        return slope, value.subs(self.n, 0)

    def multiply(self, value: sp.Expr, exponent: sp.Expr) -> None:
        slope, offset = self._linear(exponent)
        base, inner = value.as_base_exp()
        if not value.has(self.n):
            self.constant *= value**offset
            self.rate *= value**slope
        elif value.is_Mul or inner != 1:
            if not exponent.is_integer and any(
                part.is_negative for part in (base, *value.args[:1])
            ):
                raise UnsupportedError(f"the sign of {brief(value)} makes its power ambiguous")
            for factor, times in [(f, 1) for f in value.args] if value.is_Mul else [(base, inner)]:
                self.multiply(factor, times * exponent)
        elif value.func in _AS_GAMMAS and slope == 0:
            for argument, sign in _AS_GAMMAS[value.func](*value.args):
                self._gamma(argument, sign * offset)
        elif value.is_polynomial(self.n) and not sp.Poly(value, self.n).is_zero:
            self._polynomial(sp.Poly(value, self.n).all_coeffs(), slope, offset)
        elif value.is_Add and not (joined := sp.factor(value)).is_Add:
            self.multiply(joined, exponent)
        else:
            raise UnsupportedError(
                f"{brief(value)} is not a product of factorials, binomials, gammas and powers; "
                "expand each such product by itself"
            )

    def _gamma(self, argument: sp.Expr, times: sp.Expr) -> None:
        a, b = self._linear(argument)
        if a == 0:
            self.constant *= sp.gamma(b) ** times
            return
        if not a.is_positive:
            raise InputError(f"Stirling's series needs {brief(argument - 1)} to be known to grow")
        self.constant *= (sp.sqrt(2 * sp.pi) * a ** (b - sp.S.Half)) ** times
        self.rate *= (a / sp.E) ** (a * times)
        self.power += (a * self.n + b - sp.S.Half) * times
        for j in range(1, len(self.logarithm)):
            self.logarithm[j] -= times * sp.bernoulli(j + 1, b) / (j * (j + 1) * (-a) ** j)

    def _polynomial(self, coefficients: list[sp.Expr], slope: sp.Expr, offset: sp.Expr) -> None:
        leading, size = coefficients[0], len(self.logarithm) + 1
        if not leading.is_positive and not (slope.is_integer and offset.is_integer):
            raise UnsupportedError(f"the sign of {brief(leading)} makes its power ambiguous")
        self.multiply(leading, slope * self.n + offset)
        self.power += (len(coefficients) - 1) * (slope * self.n + offset)
        unit = [value / leading for value in coefficients] + [0] * size
        logs = [sp.S.Zero]
        for m in range(1, size):
            logs.append(
                sp.expand(unit[m] - sp.Add(*(i * logs[i] * unit[m - i] for i in range(m))) / m)
            )
        self.constant *= sp.exp(slope * logs[1])
        for j in range(1, size - 1):
            self.logarithm[j] += offset * logs[j] + slope * logs[j + 1]


def stirling(expression: Any, n: sp.Symbol, terms: int = 1) -> sp.Expr:
    """The expansion, as the whole number n grows, of a product of factorials, binomials, gammas and
    powers whose arguments are linear in n.

    `terms` counts the powers of 1/n in the bracket. The result ends with its O(...).

    >>> n = sp.Symbol("n", positive=True)
    >>> stirling(sp.binomial(2 * n, n) / 4**n, n, terms=2).removeO()
    (1 - 1/(8*n))/(sqrt(pi)*sqrt(n))
    """
    n, terms = variable(n), term_count(terms)
    growth = _Growth(n, [sp.S.Zero] * terms)
    growth.multiply(exact(expression, "the expression"), sp.S.One)
    if growth.constant.has(sp.zoo, sp.nan) or growth.constant == 0:
        raise InputError(f"{brief(expression)} has a factor that is 0 or infinite for every {n}")
    field_, logarithm = sp.construct_domain([sp.expand(c) for c in growth.logarithm], field=True)
    series = [sp.factor(field_.to_sympy(c)) for c in exponential(logarithm, field_.one)]
    size = sp.powsimp(growth.rate) ** n * n ** sp.expand(growth.power)
    return expansion(0, growth.constant * size, series, n, size / n**terms, n)
