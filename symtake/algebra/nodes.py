"""The base of our SymPy nodes: `doit`, `evalf` and `lambdify` all go through the exact value."""

import pickle
from contextlib import suppress
from functools import lru_cache
from typing import Any, Self

import sympy as sp
from sympy.printing.pretty.stringpict import prettyForm

from symtake.algebra.evaluation import NotRationalError, compiled
from symtake.algebra.latex import Typeset
from symtake.algebra.numbers import to_sympy
from symtake.errors import InputError, UnsupportedError, brief
from symtake.limits import timed


class ExactNode(Typeset, sp.Expr):  # type: ignore[misc]
    """An expression that SymPy's algorithms must not try to evaluate for themselves."""

    is_commutative = True

    @classmethod
    def _make(cls, *arguments: Any) -> Self:
        node: Self = sp.Expr.__new__(cls, *(sp.sympify(a, strict=True) for a in arguments))
        return node

    @property
    def is_number(self) -> bool:
        return not self.free_symbols

    def _written_out(self) -> sp.Expr:
        """The value in SymPy's arithmetic, or the node itself while that is unknown."""
        raise NotImplementedError

    def doit(self, **hints: Any) -> sp.Expr:
        if self.is_number:
            try:
                with timed(), suppress(NotRationalError):
                    return to_sympy(compiled(self)({}))
            except ZeroDivisionError:
                raise InputError(f"{brief(self)} divides by zero") from None
        return self._written_out()

    def _eval_evalf(self, prec: int) -> sp.Expr | None:
        # With symbols left, floats put in now would cancel later.
        return self.doit()._evalf(prec) if self.is_number else self

    def _eval_nseries(self, x: sp.Symbol, n: int, logx: Any, cdir: int = 0) -> sp.Expr:
        if (value := self.doit()).has(ExactNode):
            raise UnsupportedError("a series needs a number for the target; give one with subs")
        return value._eval_nseries(x, n, logx, cdir)

    def _eval_simplify(self, **options: Any) -> sp.Expr:
        return self.doit()

    def _pretty(self, printer: Any) -> Any:
        return prettyForm(f"({self})" if printer._print_level > 1 else str(self))

    def _pythoncode(self, printer: Any) -> str:
        """Code for `lambdify`: a call that evaluates exactly, where floats would overflow."""
        symbols = sorted(self.free_symbols, key=sp.default_sort_key)
        function = printer._module_format(f"{__name__}.evaluate_pickled")
        arguments = [repr(pickle.dumps((self, symbols))), *map(printer._print, symbols)]
        return f"{function}({', '.join(arguments)})"

    _numpycode = _cupycode = _mpmathcode = _lambdacode = _pythoncode


_unpickled = lru_cache(maxsize=32)(pickle.loads)


def evaluate_pickled(pickled: bytes, *values: Any) -> Any:
    """What a lambdified node calls. It answers in the kind of number that it was given."""
    import mpmath
    import numpy as np

    if any(np.ndim(value) for value in values):
        return np.vectorize(lambda *point: evaluate_pickled(pickled, *point), otypes=[float])(
            *values
        )
    node, symbols = _unpickled(pickled)
    point = [sp.sympify(np.asarray(value).item(), strict=True) for value in values]
    result = node.subs(dict(zip(symbols, point, strict=True)), simultaneous=True).doit()
    if any(isinstance(value, sp.Basic) for value in values):
        return result
    if mpmath.mp.prec > 53 or any(isinstance(value, mpmath.mpf) for value in values):
        return result._to_mpmath(mpmath.mp.prec, allow_ints=False)
    return float(result)
