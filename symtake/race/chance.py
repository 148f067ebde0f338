"""One player's chance of winning, as a function of the target."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import sympy as sp

from symtake.algebra.decimals import Enclosure, decimal, decimal_bounds
from symtake.algebra.numbers import listed, to_flint, to_sympy, whole, whole_or_symbolic
from symtake.algebra.polynomials import Ring
from symtake.errors import InputError, UnsupportedError
from symtake.race import finite, formulas

if TYPE_CHECKING:
    from symtake.race.game import Race


@dataclass(frozen=True, repr=False)
class WinningChance:
    """A player's chance of winning a race."""

    race: Race
    player: int

    def _fraction(self, targets: tuple[Any, ...]) -> tuple[Ring, Any, Any]:
        if len(targets) not in (1, 2):
            raise InputError("give one target, or one for each player")
        steps = self.race.steps
        ring = Ring(steps.chance_symbols)
        runners = [(steps, whole(n, "a target", 1)) for n in (targets[0], targets[-1])]
        return ring, *finite.winning_chance(ring, runners, self.player - 1)

    def __call__(self, *targets: Any, form: str = "simplest") -> sp.Expr:
        targets = tuple(whole_or_symbolic(n, "a target", 1) for n in targets)
        steps = self.race.steps
        if steps.has_symbolic_steps or form != "simplest" or {*map(type, targets)} - {int}:
            if len(set(targets)) != 1:
                raise UnsupportedError("a formula needs one target")
            return formulas.chance_formula(steps, targets[0], self.player - 1, form)
        ring, top, bottom = self._fraction(targets)
        return ring.quotient(top, bottom)

    def values(self, targets: Iterable[int]) -> list[sp.Expr]:
        wanted = [whole(n, "a target", 1) for n in listed(targets, "the targets")]
        if not wanted or self.race.steps.chance_symbols or 20 * len(wanted) < max(wanted):
            return [self(n) for n in wanted]
        ties = finite.tie_chances(self.race.steps, max(wanted))
        return [to_sympy((1 - (-1) ** self.player * ties[n - 1]) / 2) for n in wanted]

    def _enclosure(self, targets: tuple[Any, ...]) -> Enclosure:
        value = to_flint(self(*targets))
        return lambda bits: (value, value)

    def approx(self, *targets: int, digits: int = 15) -> sp.Float:
        return decimal(self._enclosure(targets), digits)

    def bounds(self, *targets: int, digits: int = 15) -> tuple[sp.Rational, sp.Rational]:
        return decimal_bounds(self._enclosure(targets), digits)

    def polynomial(self, *targets: int) -> sp.Poly:
        ring, top, bottom = self._fraction(targets)
        return ring.poly(top, bottom.leading_coefficient())
