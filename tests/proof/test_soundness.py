"""Claims and certificates that invite a wrong verdict, a traceback or a hang."""

from dataclasses import replace

import pytest
import sympy as sp
from sympy import Eq, Sum, oo
from sympy.abc import j, k, m, n, x

from symtake import InputError, LimitError, UnsupportedError, allow, verify
from symtake.proof import rules
from symtake.proof.reading import read_claim
from symtake.proof.regions import StuckError
from symtake.proof.terms import Total
from symtake.proof.translation import goal_of


def status(*claim, **options):
    with allow(seconds=3):
        try:
            return verify(*claim, **options).status
        except (LimitError, UnsupportedError) as error:
            return type(error).__name__


@pytest.mark.parametrize("ranges", ["m = 3, m >= 0", "m >= 0, 3 = m", "m = 3, m <= 5"])
def test_an_equation_among_the_ranges_is_one_more_condition(ranges):
    assert verify(f"n < m for {ranges}, n >= 0").counterexample == {m: 3, n: 3}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("m = 1 for 1 = m = n", "write a range"),
        ("n = 0 for n >= oo", "may be -oo"),
        ("n = 0 for n <= -oo", "may be -oo"),
        ("n = 0 for n >= 1/oo", "may be -oo"),
        ("n = 3 for n >= 5, n = 3", "no integers"),
        ("0 = 1 for n >= 0, n < k < n", "no integers"),
        ("sum(p, k, 0, n) = (n+1)*p for n >= 0 given p = k", "an index too"),
        ("x = 1 given x = factorial(10^9)", "no functions"),
    ],
)
def test_conditions_that_must_not_be_misread(text, message):
    with pytest.raises(InputError, match=message):
        verify(text)


def test_symbols_that_do_not_commute():
    a, b = sp.symbols("a b", commutative=False)
    assert status(Eq(a * b, b * a)) == "UnsupportedError"


def test_indeterminates_keep_their_assumptions():
    t, whole = sp.Symbol("t", negative=True), sp.Symbol("w", integer=True)
    clipped = sp.Max(0, sp.Min(whole, 1))
    assert status(Eq(sp.atan(t) + sp.atan(1 / t), -sp.pi / 2)) != "refuted"
    assert status(Eq(sp.atan(t) + sp.atan(1 / t), sp.pi / 3, evaluate=False)) == "refuted"
    assert status(Eq(clipped**2, clipped)) == "checked"
    assert status(Eq(t, -1), given=Eq(t**2, 1)) != "refuted"


def test_irrational_numbers_beside_given_equations():
    one = sp.sin(1) ** 2 + sp.cos(1) ** 2
    assert status(Eq(x * one, x, evaluate=False), given=Eq(x**2, 2)) == "checked"
    assert status("x^2 = 2 given x = sqrt(2)") == "proved"
    assert status("x^4 = 2 given x^2 = sqrt(2)") == "UnsupportedError"


def test_functions_of_sympy():
    guarded = sp.Piecewise((0, Eq(n, 0)), (Sum(1 / n, (k, 1, n)) - 1, True))
    assert status(Eq(guarded, 0), (n, 0, 20)) == "checked"
    assert status(Eq(sp.totient(n), 1), (n, 0, 2)) == "UnsupportedError"
    assert status("floor(n*(n+1) - n^2 - n + 1/2) = 0 for n >= 0") == "proved"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("((9^999)^999)^999 + n = n for n >= 0", "LimitError"),
        ("x = 1 given (x+y+z)^999 = 1", "LimitError"),
        ("x = 1 given x = 9^999999999", "LimitError"),
        ("sum(sum(sum(sum(sum(1,a,1,60),b,1,60),c,1,60),d,1,60),e,1,60) = 0", "LimitError"),
        ("product(k, k, 9^999999999, 1) = 1", "LimitError"),
        ("sqrt(10^5000+1) > n for n >= 0", "LimitError"),
        ("binomial((n+m+1)^999, 2) >= 0 for n >= 0, m >= 0", "checked"),
        ("fibonacci(10^9*n) >= 0 for n >= 0", "checked"),
        ("(n+m+a+b+250)! > 0 for n >= 0, m >= 0, a >= 0, b >= 0", "checked"),
        ("x = 1 given x^50 + y^49 + z^7 = 1, x^3*y^40 + z^50 = 2, x*y*z^30 = 3", "LimitError"),
    ],
)
def test_huge_claims_end(text, expected):
    assert status(text) == expected


@pytest.mark.parametrize(
    "change",
    [
        {"antidifference": sp.floor(j / 2)},
        {"antidifference": j**j},
        {"antidifference": sp.Float(0.5) * j},
        {"antidifference": Total(n, n, 0, j)},
        {"antidifference": x},
        {"index": sp.Symbol("j", even=True)},
    ],
    ids=str,
)
def test_a_step_brings_in_nothing_foreign(change):
    goal = goal_of(read_claim("sum(1, k, 1, n) = n for n >= 0"), False)[0]
    step = rules.Telescope(tuple(goal.value.atoms(Total)), j, sp.S.One, n, j)
    assert len(step.apply(goal)) == 2
    with pytest.raises(StuckError):
        replace(step, **change).apply(goal)
    with pytest.raises(StuckError):
        rules.Induct(n, 1, (oo, sp.S.One)).apply(goal)


def test_a_certificate_proves_only_its_own_claim():
    verdict = verify("n^2 >= n for n >= 0")
    assert replace(verdict, statement=read_claim("n^2 > n for n >= 0")).status == "checked"
