"""One player's chance of winning, as a function of the target."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import sympy as sp

from symtake.algebra.decimals import Enclosure, decimal, decimal_bounds
from symtake.algebra.latex import JournalPrinter, Typeset
from symtake.algebra.numbers import listed, to_flint, to_sympy, whole, whole_or_symbolic
from symtake.algebra.polynomials import Ring
from symtake.errors import InputError, UnsupportedError
from symtake.limits import timed, track
from symtake.race import finite, formulas

if TYPE_CHECKING:
    from symtake.race.game import Race


@dataclass(frozen=True, repr=False)
class WinningChance(Typeset):
    """A player's chance of winning a race. Call it with one target, or with one for each player.

    Numbers give the exact chance, and symbols give a formula: the simplest of the paper's that
    fits, or with ``form="multinomial"`` its Theorem 7.

    >>> from symtake import Race
    >>> from sympy.abc import n
    >>> chance = Race([1, 2]).wins(2)
    >>> chance(3), chance(n).subs(n, 3).doit()
    (3/16, 3/16)
    """

    race: Race
    player: int

    def __repr__(self) -> str:
        return f"{self.race!r}.wins({self.player})"

    def _journal(self, printer: JournalPrinter) -> str:
        return rf"\text{{the chance that player {self.player} wins }} {printer(self.race)}"

    def _fraction(self, targets: tuple[Any, ...]) -> tuple[Ring, Any, Any]:
        if len(targets) not in (1, 2):
            raise InputError(f"give one target, or one for each of 2 players, not {len(targets)}")
        steps = self.race.steps
        if steps.has_symbolic_steps:
            raise UnsupportedError("with symbolic steps there is only the formula, race.p(n)")
        ring = Ring(steps.chance_symbols)
        runners = [(steps, whole(n, "a target", 1)) for n in (targets[0], targets[-1])]
        return ring, *finite.winning_chance(ring, runners, self.player - 1)

    def __call__(self, *targets: Any, form: str = "simplest") -> sp.Expr:
        targets = tuple(whole_or_symbolic(n, "a target", 1) for n in targets)
        steps = self.race.steps
        symbolic = steps.has_symbolic_steps or not all(isinstance(n, int) for n in targets)
        if (symbolic or form != "simplest") and len(targets) in (1, 2):
            if len(set(targets)) != 1:
                raise UnsupportedError("a formula needs the same target for all, as in race.p(n)")
            return formulas.chance_formula(steps, targets[0], self.player - 1, form)
        with timed():
            ring, top, bottom = self._fraction(targets)
            return ring.quotient(top, bottom)

    def values(self, targets: Iterable[int]) -> list[sp.Expr]:
        """The exact chance at each target. A long run costs far less than its values one by one.

        >>> from symtake import Race
        >>> Race([1, 2]).p.values(range(1, 5))
        [0, 1/4, 3/16, 17/64]
        """
        wanted = [whole(n, "a target", 1) for n in listed(targets, "the targets")]
        steps = self.race.steps
        with timed():
            if (
                steps.chance_symbols
                or steps.has_symbolic_steps
                or len(wanted) * 20 < max(wanted, default=1)
            ):
                return [self(n) for n in track(wanted, "the run of chances", len(wanted))]
            ties = finite.tie_chances(steps, max(wanted))
        return [to_sympy((1 - (-1) ** self.player * ties[n - 1]) / 2) for n in wanted]

    def _enclosure(self, targets: tuple[Any, ...]) -> Enclosure:
        if self.race.steps.chance_symbols or self.race.steps.has_symbolic_steps:
            raise InputError("a decimal needs steps and chances that are numbers, not symbols")
        value = to_flint(self(*(whole(n, "a target", 1) for n in targets)))
        return lambda bits: (value, value)

    def approx(self, *targets: int, digits: int = 15) -> sp.Float:
        """The chance, correctly rounded to significant digits.

        >>> from symtake import Race
        >>> Race([1, 2]).p.approx(100, digits=4)
        0.4483
        """
        return decimal(self._enclosure(targets), digits)

    def bounds(self, *targets: int, digits: int = 15) -> tuple[sp.Rational, sp.Rational]:
        """Proved bounds on the chance, less than 10**-digits times the chance apart.

        >>> from symtake import Race
        >>> Race([1, 2]).p.bounds(7, digits=2)
        (389/1250, 3113/10000)
        """
        return decimal_bounds(self._enclosure(targets), digits)

    def polynomial(self, *targets: int) -> sp.Poly:
        """The chance as a polynomial in the symbols of the steps' chances.

        >>> from symtake import Race
        >>> Race("1:p, 2:1-p").p.polynomial(3)
        Poly(-p**4 + p**2, p, domain='ZZ')
        """
        if not self.race.steps.chance_symbols:
            raise InputError('a polynomial needs symbolic chances, as in the law "1:p, 2:1-p"')
        with timed():
            ring, top, bottom = self._fraction(targets)
        return ring.poly(top, bottom)
