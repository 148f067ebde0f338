"""Certificates, and the checker: the only code that can make a claim proved."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import sympy as sp

from symtake.algebra.formula import SequenceTerm
from symtake.algebra.report import Equation, Report, Reported, Sentence
from symtake.limits import timed
from symtake.proof.claims import Claim
from symtake.proof.points import Explorer
from symtake.proof.regions import StuckError
from symtake.proof.rules import Goal, Rule
from symtake.proof.terms import shown, tidied
from symtake.proof.translation import goal_of

# All that a certificate may appeal to; docs/verifying.md states each.
THEOREMS = (
    "induction",
    "the diagonal of a race",
    "the rules of play",
    "singularity analysis",
    "Laplace's method",
    "elementary calculus",
)


class Step(Protocol):
    @property
    def relies_on(self) -> tuple[str, ...]: ...

    def check(self) -> bool: ...

    def explain(self) -> list[Any]: ...


@dataclass(frozen=True, repr=False)
class Certificate(Reported):
    """The steps of a proof.

    >>> from symtake import verify
    >>> verify("sum(2*k - 1, k, 1, n) = n^2 for n >= 0").certificate.check()
    True
    """

    steps: tuple[Step, ...]

    def __repr__(self) -> str:
        return f"<Certificate: {', '.join(type(step).__name__ for step in self.steps)}>"

    @property
    def relies_on(self) -> tuple[str, ...]:
        """The named theorems that the steps appeal to."""
        return tuple(dict.fromkeys(name for step in self.steps for name in step.relies_on))

    def check(self) -> bool:
        """Do every step again, exactly."""
        with timed():
            known = set(self.relies_on) <= set(THEOREMS)
            return bool(self.steps) and known and all(step.check() for step in self.steps)

    def proves(self, statement: Any) -> bool:
        """Whether it checks and, if it is the proof of one claim, whether that is the statement."""
        if len(self.steps) == 1 and getattr(self.steps[0], "claim", statement) != statement:
            return False
        return self.check()

    def report(self) -> Report:
        """The proof, written out."""
        return Report([block for step in self.steps for block in step.explain()])


@dataclass(frozen=True)
class Evaluation:
    """A claim about finitely many points holds at each of them, in rational arithmetic."""

    claim: Claim
    relies_on = ()

    def check(self) -> bool:
        explorer = Explorer(self.claim)
        if any(low.is_infinite or high.is_infinite for _, low, high in self.claim.ranges):
            return False
        return explorer.scan(float("inf")) is None and explorer.exhausted and not explorer.sampled

    def explain(self) -> list[Any]:
        return [
            "By exact arithmetic" + " in each case" * bool(self.claim.ranges) + ":",
            Equation(self.claim),
        ]


@dataclass(frozen=True)
class Derivation:
    """Rules that, each applied to the first open goal, leave none."""

    claim: Claim
    rules: tuple[Rule, ...]
    by_recurrence: bool = False

    def _replay(self) -> Iterator[tuple[int, Goal, Rule, range]]:
        """Each goal with its number, its rule, and the numbers of the goals that it leaves."""
        pending, count = [(1, goal_of(self.claim, self.by_recurrence)[0])], 1
        for rule in self.rules:
            if not pending or type(rule).__module__ != Rule.__module__:
                raise StuckError
            number, goal = pending.pop()
            goals = rule.apply(goal)
            numbers = range(count + 1, count + len(goals) + 1)
            pending += reversed(list(zip(numbers, goals, strict=True)))
            count += len(goals)
            yield number, goal, rule, numbers
        if pending:
            raise StuckError

    def _sequences(self) -> set[SequenceTerm]:
        value = goal_of(self.claim, self.by_recurrence)[0].value
        return {term.at(0) for term in value.atoms(SequenceTerm)}

    @property
    def relies_on(self) -> tuple[str, ...]:
        named = [name for rule in self.rules for name in rule.relies_on]
        return (*named, *(name for term in self._sequences() for name in term.relies_on))

    def check(self) -> bool:
        try:
            return bool(list(self._replay())) and all(
                s.recurrence().check() for s in self._sequences()
            )
        except StuckError:
            return False

    def explain(self) -> list[Any]:
        blocks: list[Any] = [
            "Both sides are defined at every point. Below, 1/m! is 0 for a negative integer m."
        ]
        for symbol, meaning in goal_of(self.claim, self.by_recurrence)[1].items():
            blocks.append(Sentence("Write ", sp.Eq(symbol, meaning, evaluate=False), "."))
        for term in self._sequences():
            blocks += [
                "The sequence has this recurrence, with a certificate of its own:",
                Equation(term.recurrence()),
            ]
        for number, goal, rule, numbers in self._replay():
            forms = [sp.Ge(*_sides(form), evaluate=False) for form in goal.region.forms]
            where = [piece for form in forms for piece in (", ", form)][1:]
            sign = "==" if goal.relation == "=" else goal.relation
            relation = sp.Rel(shown(tidied(goal.value, goal.region)), 0, sign, evaluate=False)
            blocks += [
                Sentence(f"Goal {number}" + ", for " * bool(where), *where, ":"),
                Equation(relation),
                *rule.explain(),
            ]
            if numbers:
                left = (
                    f"goal {numbers[0]}"
                    if len(numbers) == 1
                    else f"goals {numbers[0]} to {numbers[-1]}"
                )
                blocks.append(f"That leaves {left}.")
        return blocks


def _sides(form: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """A form as what it adds, and what it takes away."""
    plus = sp.Add(*(term for term in sp.Add.make_args(form) if not term.could_extract_minus_sign()))
    return plus, plus - form
