"""The search for a counterexample among the integer points of a claim."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, product
from random import Random
from typing import Any

import sympy as sp
from flint import fmpq

from symtake.algebra.evaluation import NotRationalError, Point, Program, compiled
from symtake.algebra.numbers import to_sympy
from symtake.algebra.polynomials import Ring
from symtake.errors import InputError, LimitError, brief
from symtake.limits import tick, timed
from symtake.proof.claims import Claim
from symtake.proof.values import RELATES, holds, if_defined, is_plain, written_out


@dataclass(frozen=True)
class Failure:
    """A point where a claim is false, and the two sides there; None for one that is undefined."""

    point: dict[sp.Symbol, sp.Expr]
    values: tuple[sp.Expr | None, sp.Expr | None]
    distance: int = 0


@dataclass
class Explorer:
    """Visits a claim's points in order of their summed distance from the ranges' anchors."""

    claim: Claim
    level: int = 0  # every point of a smaller distance has been visited
    visited: int = 0
    exhausted: bool = False
    sampled: bool = False  # some value was only tried at numbers, or compared as a decimal
    probed: int = 0
    _more: bool = False  # some range reaches beyond the level in hand
    _ends: dict[sp.Expr, Program] = field(default_factory=dict)

    @cached_property
    def _indeterminates(self) -> list[sp.Symbol]:
        symbols = sp.Tuple(*self.claim.sides).free_symbols - {v for v, _, _ in self.claim.ranges}
        return sorted(symbols, key=sp.default_sort_key)

    @cached_property
    def _programs(self) -> list[Program] | None:
        """The sides in rational arithmetic, if any number will do for an indeterminate."""
        sides = sp.Tuple(*self.claim.sides)
        uneven = sp.Tuple(*sides.atoms(sp.Max, sp.Min, sp.Mod, sp.Abs, sp.floor, sp.ceiling))
        narrowed = not is_plain([*self._indeterminates, *self.claim.fixed])
        if self.claim.ties or (narrowed and uneven.has(*self._indeterminates)):
            return None
        with suppress(NotRationalError):
            return [compiled(side) for side in sides]
        return None

    def _end(self, end: sp.Expr, point: Point, lower: bool) -> int | None:
        if end.is_infinite:
            return None
        try:
            value = self._ends.setdefault(end, compiled(end))(point)
        except (NotRationalError, ZeroDivisionError):
            raise InputError(f"the end {brief(end)} of a range is not a rational number") from None
        return int(value.ceil() if lower else value.floor())

    def _at_distance(self, distance: int, point: Point, depth: int = 0) -> Iterator[Point]:
        if depth == len(self.claim.ranges):
            yield from [point] * (distance == 0)
            return
        variable, *ends = self.claim.nesting[depth]
        low, high = (
            self._end(end, point, lower) for end, lower in zip(ends, (True, False), strict=True)
        )
        self._more |= low is None or high is None or high - low > distance
        last = depth + 1 == len(self.claim.ranges)
        most = distance if low is None or high is None else min(distance, high - low)
        for step in range(distance if last else 0, most + 1):
            tick("the search for a counterexample")
            values = (
                [low + step]
                if low is not None
                else [high - step]
                if high is not None
                else sorted({-step, step})
            )
            for value in values:
                yield from self._at_distance(
                    distance - step, {**point, variable: fmpq(value)}, depth + 1
                )

    def scan(self, points: float, until: float = float("inf")) -> Failure | None:
        """Visit whole levels, until so many points in all have been seen or a level is reached."""
        while not self.exhausted and self.visited < points and self.level < min(until, 50 * points):
            order = [variable for variable, _, _ in self.claim.ranges]
            self._more = False
            level = sorted(self._at_distance(self.level, {}), key=lambda p: [p[v] for v in order])
            for point in level:
                if failure := self.test(point, self.level):
                    return failure
            self.visited += len(level)
            self.level += 1
            self.exhausted = not self._more
        return None

    def probe(self, landmarks: Iterable[int]) -> Failure | None:
        """Look near the numbers that the claim and its attempted proof point to."""
        marks = set(landmarks) | _constants(self.claim)
        near = {
            s * (m + d)
            for mark in marks
            for m in (mark, 2 * mark, mark // 2)
            for d in range(-1, 4)
            for s in (1, -1)
        }
        found: Failure | None = None
        for value in sorted(near, key=abs):
            if found:
                break
            choices = product([None, 0, 1, 3], repeat=len(self.claim.ranges))
            for choice in islice((c for c in choices if None in c), 60):
                with suppress(LimitError), timed(1 / 60):
                    placed = self._placed(value, choice)
                    if (
                        placed
                        and placed[1] >= self.level
                        and (not found or placed[1] < found.distance)
                    ):
                        found, self.probed = self.test(*placed) or found, self.probed + 1
                tick("the search for a counterexample")
        return found

    def _placed(self, value: int, offsets: Iterable[int | None]) -> tuple[Point, int] | None:
        """The point with some variables at a value and the others near their anchors, if any."""
        point: Point = {}
        distance = 0
        for (variable, *ends), offset in zip(self.claim.nesting, offsets, strict=True):
            low, high = (
                self._end(e, point, lower) for e, lower in zip(ends, (True, False), strict=True)
            )
            anchor, sign = (
                (low, 1) if low is not None else (high, -1) if high is not None else (0, 1)
            )
            own = value if offset is None else anchor + sign * offset
            if (low is not None and own < low) or (high is not None and own > high):
                return None
            point[variable], distance = fmpq(own), distance + abs(own - anchor)
        return point, distance

    def test(self, point: Point, distance: int) -> Failure | None:
        """The failure at a point, if the claim fails there."""
        tick("the search for a counterexample")
        exact = {v: to_sympy(point[v]) for v, _, _ in self.claim.ranges}
        if self._programs:
            with suppress(NotRationalError):
                return self._test_rationally(self._programs, point, exact, distance)
        sides = [if_defined(written_out, side, exact) for side in self.claim.sides]
        self.sampled = True
        if None in sides or not holds(self.claim, *sides):
            return Failure(exact, (sides[0], sides[1]), distance)
        return None

    def _test_rationally(
        self, programs: list[Program], point: Point, exact: Any, distance: int
    ) -> Failure | None:
        # Different rational functions differ at almost any point, and so are told apart by one.
        self.sampled |= bool(self._indeterminates)
        for seed in range(3 if self._indeterminates else 1):
            rng = Random(seed)
            trial = {
                x: fmpq(rng.getrandbits(30) + 1, rng.getrandbits(40) + 2**40)
                for x in self._indeterminates
            }
            values = [if_defined(program, point | trial) for program in programs]
            defined = not any(value is None for value in values)
            if defined and RELATES[self.claim.relation](*values):
                return None
            if defined and self.claim.relation == "=":
                break
        if self._indeterminates and defined:
            with suppress(LimitError), timed(1 / 60):
                left, right = (written_out(side, exact) for side in self.claim.sides)
                return Failure(exact, (left, right), distance)
        if defined:
            exact = exact | {x: to_sympy(value) for x, value in trial.items()}
        left, right = (None if value is None else to_sympy(value) for value in values)
        return Failure(exact, (left, right), distance)


def _constants(claim: Claim) -> set[int]:
    """The numbers in a claim, its constant parts, and the whole roots of its polynomials."""
    marks = set()
    for part in sp.preorder_traversal(
        sp.Tuple(*claim.sides, *(e for _, *ends in claim.ranges for e in ends))
    ):
        if not isinstance(part, sp.Expr):
            continue
        with suppress(NotRationalError, ZeroDivisionError, InputError, LimitError):
            if not part.free_symbols:
                value = compiled(part)({})
                marks |= {abs(int(value.p)), int(value.q)}
            elif part.is_Add and len(part.free_symbols) == 1:
                ring = Ring(part.free_symbols)
                top = ring.fraction(part)[0]
                marks |= {int(top.total_degree())} | (
                    set(map(abs, ring.integer_roots(top, ring.symbols[0])))
                    if 0 < top.total_degree() < 200
                    else set()
                )
    return {mark for mark in marks if 9 < mark < 10**30}
