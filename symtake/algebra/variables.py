"""The symbols that a user hands in, to get a formula in them."""

from collections.abc import Iterable

import sympy as sp

from symtake.errors import InputError, brief


def variable(value: object, taken: Iterable[sp.Basic] = ()) -> sp.Symbol:
    """A user's symbol, which must not already mean something else."""
    if not isinstance(value, sp.Symbol):
        raise InputError(f"a variable must be a SymPy Symbol, not {brief(value)}; use subs after")
    if value in taken:
        raise InputError(f"the symbol {value} already has a meaning here; choose another")
    return value
