"""The rules of a race."""

from dataclasses import dataclass
from typing import Any

import sympy as sp

from symtake.algebra.latex import JournalPrinter, Typeset
from symtake.algebra.numbers import whole, whole_or_symbolic
from symtake.algebra.polynomials import Ring
from symtake.algebra.variables import variable
from symtake.errors import InputError, UnsupportedError, brief
from symtake.race import finite, formulas
from symtake.race.chance import WinningChance
from symtake.race.generating import passage_function
from symtake.race.steps import Steps

NAMES = ("alice", "bob")


@dataclass(frozen=True, init=False, repr=False)
class Race(Typeset):
    """Players take turns to add a random step to their own total; the first to the target wins.

    >>> Race([1, 2]).p(7)
    1275/4096
    """

    steps: Steps

    def __init__(self, steps: Any) -> None:
        law = Steps(steps)
        if any(isinstance(step, int) and step < 1 for step in law):
            raise UnsupportedError("every step must be positive, as in Race([1, 2])")
        object.__setattr__(self, "steps", law)

    def __repr__(self) -> str:
        return f"Race({self.steps.spelling()})"

    def _journal(self, printer: JournalPrinter) -> str:
        return rf"\text{{a race with steps }} {printer(self.steps)}"

    def wins(self, player: int | str) -> WinningChance:
        """A player's chance of winning, as a function of the target.

        >>> Race([1, 2]).wins("alice")(7)
        2821/4096
        """
        if isinstance(player, str) and player.lower() in NAMES:
            player = NAMES.index(player.lower()) + 1
        if isinstance(player, str) or not 1 <= whole(player, "a player") <= 2:
            raise InputError(f"there is no player {brief(player)}; they are 1 (alice) and 2 (bob)")
        return WinningChance(self, whole(player, "a player"))

    @property
    def p(self) -> WinningChance:
        """The second player's chance: the paper's p_n.

        >>> Race([1, 2]).p(5, 7)
        5/256
        """
        return self.wins(2)

    def r(self, target: Any, move: Any, *, form: str = "simplest") -> sp.Expr:
        """The chance that a player first reaches the target on a given move.

        >>> Race([1, 2]).r(7, 5)
        1/2
        """
        n, k = whole_or_symbolic(target, "a target", 1), whole_or_symbolic(move, "a move", 1)
        if self.steps.has_symbolic_steps or not type(n) is type(k) is int or form != "simplest":
            return formulas.passage_formula(self.steps, n, k, form)
        ring = Ring(self.steps.chance_symbols)
        return ring.quotient(*finite.passage_chance(ring, self.steps, n, k))

    def generating_function(self, x: sp.Symbol, t: sp.Symbol) -> sp.Expr:
        """The sum of r(n, k) x**n t**k.

        >>> from sympy.abc import t, x
        >>> Race([1, 2]).generating_function(x, t)
        t*(x**2/2 + x)/(-t*(x**2/2 + x/2) + 1)
        """
        taken = sp.Tuple(*self.steps.items()).free_symbols
        return passage_function(self.steps, variable(x, taken), variable(t, {x, *taken}))
