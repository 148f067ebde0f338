"""A contest in which every step is positive and there is no board: which route to take."""

from collections.abc import Sequence
from itertools import islice

import sympy as sp
from flint import fmpq, fmpz

from symtake.algebra.decimals import Interval
from symtake.algebra.numbers import to_flint, to_sympy
from symtake.algebra.polynomials import Element, Ring
from symtake.limits import track
from symtake.race import finite, fourier, generating
from symtake.race.masses import move_range
from symtake.race.steps import Steps, reduced


class Positive:
    """Players who each have a law and a distance to go."""

    def __init__(self, runners: Sequence[tuple[Steps, int]]) -> None:
        self.runners = [reduced(*runner) for runner in runners]
        self.ring = Ring(symbol for steps, _ in runners for symbol in steps.chance_symbols)

    def _cannot_win(self, player: int) -> bool:
        spans = [move_range(*runner) for runner in self.runners]
        soonest = spans[player].start
        return any(span.stop - 1 < soonest + (i < player) for i, span in enumerate(spans))

    def fraction(self, player: int) -> tuple[Element, Element]:
        (steps, n), *others = self.runners
        # With two steps the recurrence has an order of about 3 max(steps), and costs its cube.
        short = len(steps) == 2 and n > 20 * min(steps) * (3 * max(steps) - 1) ** 3
        if short and others == [(steps, n)] and not self.ring.symbols:
            weights, whole = steps.weights(self.ring)
            finite.require_size(self.ring, [(weights, whole)] * 2, n // min(steps))
            value = generating.recurrence(steps, player).term(
                n, lambda m: 2 * fmpz(whole) ** (2 * -(-m // min(steps)))
            )
            return value.p, value.q
        return finite.winning_chance(self.ring, self.runners, player)

    def exact(self, player: int) -> sp.Expr:
        return self.ring.quotient(*self.fraction(player))

    def enclose(self, player: int, bits: int) -> Interval:
        if self._cannot_win(player):
            return fmpq(0), fmpq(0)
        walks = fourier.walks(self.runners, bits)
        late = min(walk.late for walk in walks)
        if late > 20 * bits:
            return fourier.winning_chance(walks, player, bits)
        # The game is all but over after few moves, so those are summed exactly.
        value = fmpq(*finite.winning_chance(self.ring, self.runners, player, until=late))
        whole = late >= min(move_range(*runner).stop for runner in self.runners) - 1
        error = fmpq(0 if whole else 1, 2**bits)
        return value - error, value + error


def run_of_chances(steps: Steps, player: int, targets: list[int]) -> list[sp.Expr] | None:
    """The chances of one of two like players, if a run is quicker than the values one by one."""
    largest, ring = max(targets, default=1), Ring(steps.chance_symbols)
    if ring.symbols or 20 * len(targets) < largest:
        return None
    weights, whole = steps.weights(ring)
    finite.require_size(ring, [(weights, whole)] * 2, largest // min(steps))
    if len(steps) > 1 and max(steps) <= 6 and largest > 200 * max(steps):
        terms = islice(generating.recurrence(steps, player).terms(), largest)
        values = list(track(terms, "the run of chances", largest, even=True))
    else:
        ties = finite.tie_chances(ring, steps, largest)
        values = [(1 + (-1) ** player * to_flint(top) / bottom) / 2 for top, bottom in ties]
    return [to_sympy(values[n - 1]) for n in targets]
