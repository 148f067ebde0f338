import pytest
import sympy as sp
from sympy.abc import k, n, x

from symtake import InputError, to_latex
from symtake.algebra.counting import Power
from symtake.algebra.sums import FiniteSum

TOTAL = FiniteSum(k, (k, 1, n))


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (n - k - 1, "n - k - 1"),
        (1 - x, "1 - x"),
        (-x - 1, "-x - 1"),
        (2 * 3**n, r"2 \cdot 3^{n}"),
        ((-1) ** n / (n + 1), r"\frac{\left(-1\right)^{n}}{n + 1}"),
        (sp.Mul(-1, x - 1, evaluate=False), r"-\left(x - 1\right)"),
        (sp.Add(n, sp.Mul(-1, -2, x, evaluate=False), evaluate=False), "n + 2 x"),
        (1 / sp.sqrt(x), r"\frac{1}{\sqrt{x}}"),
        (x * TOTAL, r"x \sum_{k=1}^{n} k"),
        (TOTAL**2, r"\left(\sum_{k=1}^{n} k\right)^{2}"),
        (Power(x, n) ** 2, r"\left(x^{n}\right)^{2}"),
        (sp.sin(x) ** 2, r"\left(\sin{\left(x \right)}\right)^{2}"),
        (sp.Symbol("50%"), r"\textit{50\%}"),
        (sp.Poly(x**2 / 2 - x, x), r"\frac{x^{2}}{2} - x"),
    ],
)
def test_style(value, text):
    assert to_latex(value) == text


def test_other_objects_are_refused():
    with pytest.raises(InputError):
        to_latex(object())
