"""A result laid out for reading: prose, formulas and tables, with its data for machines."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import sympy as sp


@dataclass(frozen=True)
class Table:
    """Rows of text and values under named columns."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Equation:
    """A value on a line of its own, perhaps equated to a name."""

    value: Any
    name: sp.Expr | None = None


@dataclass(frozen=True)
class Report:
    """Blocks to be read in order, where a string is a paragraph; and the same facts as data."""

    blocks: Sequence[str | Heading | Equation | Table]
    data: Mapping[str, Any] = field(default_factory=dict)
