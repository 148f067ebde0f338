"""Deciding a claim: a quick look, then a proof, then a long search for a counterexample."""

import re
from contextlib import suppress
from typing import Any

import sympy as sp

from symtake.algebra.plain import to_text
from symtake.errors import InputError, LimitError, SymtakeError, UnsupportedError, brief
from symtake.limits import timed
from symtake.proof.certificate import Certificate, Derivation, Evaluation
from symtake.proof.claims import Claim, checked_range, claim_of, equations
from symtake.proof.points import Explorer, Failure
from symtake.proof.prover import Prover
from symtake.proof.reading import read_claim
from symtake.proof.regions import StuckError
from symtake.proof.translation import goal_of
from symtake.proof.verdict import Verdict


def verify(claim: Any, *ranges: Any, given: Any = None) -> Verdict:
    """Prove an equation or an inequality, or find its smallest counterexample, or else check it.

    Parameters
    ----------
    claim
        A SymPy relation, or text such as ``"sum(k, k, 1, n) = n*(n+1)/2 for n >= 0"``.
    *ranges
        ``(variable, low, high)``, as in a `Sum`; each runs over integers. Symbols with no range are
        indeterminates.
    given
        Polynomial equations that tie the indeterminates.

    Examples
    --------
    >>> from sympy import Eq, Sum, binomial, oo
    >>> from sympy.abc import k, n
    >>> verify(Eq(Sum(binomial(n, k)**2, (k, 0, n)), binomial(2*n, n)), (n, 0, oo)).status
    'proved'
    >>> verify("sum(binomial(n, k), k, 0, 60) = 2^n for n >= 0").counterexample
    {n: 61}
    """
    if isinstance(claim, str):
        return decide(read_claim(claim, tuple(map(checked_range, ranges)), tuple(equations(given))))
    return decide(claim_of(claim, ranges, given))


def decide(claim: Claim) -> Verdict:
    """The verdict on a claim, within the seconds allowed; each stage gets a share of them."""
    explorer, prover, trouble = Explorer(claim), Prover(), None
    finite = not any(end.is_infinite for _, *ends in claim.ranges for end in ends)
    failure = None
    with timed():
        try:
            with timed(1 / 60):
                failure = explorer.scan(1000 if finite else 12 * 8 ** (len(claim.ranges) - 1) + 1)
                failure = failure or (None if explorer.exhausted else explorer.probe(()))
        except (LimitError, UnsupportedError) as error:
            trouble = error
        if not failure and not explorer.visited and (explorer.exhausted or _is_vacuous(claim)):
            raise InputError(f"the ranges of {brief(claim)} hold no integers")
        settled = failure or (explorer.exhausted and not explorer.sampled)
        if not settled and (proved := _proved(claim, prover)) is not None:
            return proved
        with suppress(LimitError, UnsupportedError), timed(1 / 5 if finite else 1 / 40):
            failure = failure or explorer.scan(
                10**6 if finite else 300 * 10 ** (len(claim.ranges) - 1)
            )
        if not failure and not explorer.exhausted:
            with suppress(LimitError, UnsupportedError), timed(1 / 12):
                failure = explorer.probe(prover.landmarks)
        if failure:
            return _refutation(explorer, failure)
        if explorer.exhausted and not explorer.sampled:
            return Verdict(claim, "by exact evaluation", Certificate((Evaluation(claim),)))
    if not explorer.visited:
        raise trouble or InputError(
            f"the ranges of {brief(claim)} hold no integers near their ends"
        )
    return Verdict(claim, _extent(explorer))


def _is_vacuous(claim: Claim) -> bool:
    with suppress(StuckError, LimitError):
        return goal_of(Claim(sp.S.Zero, "=", sp.S.Zero, claim.ranges), False)[0].region.is_empty
    return False


def _proved(claim: Claim, prover: Prover) -> Verdict | None:
    """A proof from the formulas in a claim, or else from their recurrences."""
    goals = []
    for by_recurrence in (False, True):
        with suppress(StuckError, SymtakeError, RecursionError), timed(1 / 6):
            goal = goal_of(claim, by_recurrence)[0]
            if goal not in goals:
                goals.append(goal)
                proof = Derivation(claim, tuple(prover.prove(goal)), by_recurrence)
                verdict = Verdict(claim, "with a certificate", Certificate((proof,)))
                if verdict.status == "proved":
                    return verdict
    return None


def _refutation(explorer: Explorer, failure: Failure) -> Verdict:
    with suppress(LimitError, UnsupportedError), timed(1 / 6):
        if failure.distance > explorer.level or explorer.probed:
            failure = explorer.scan(float("inf"), failure.distance + 1) or failure
    place = ", ".join(f"{symbol} = {to_text(value)}" for symbol, value in failure.point.items())
    left, right = ("undefined" if v is None else _short(to_text(v)) for v in failure.values)
    evidence = f"at {place}, where" if place else "since"
    evidence += f" the left side is {left} and the right side is {right}"
    evidence += " (there may be a smaller counterexample)" * (failure.distance > explorer.level)
    return Verdict.refuted(explorer.claim, failure.point, evidence)


def _short(text: str) -> str:
    text = re.sub(r"(\d{12})\d{20,}(\d{12})", r"\1...\2", text)  # a fraction stays a fraction
    return text if len(text) < 70 else f"{text[:25]}...{text[-25:]}"


def _extent(explorer: Explorer) -> str:
    ranges, last = explorer.claim.ranges, explorer.level - 1
    if explorer.exhausted:
        return (
            "in every case, but not by exact arithmetic alone" if ranges else "by evaluation only"
        )
    if len(ranges) == 1 and ranges[0][1].is_Integer:
        text = f"for {ranges[0][1]} <= {ranges[0][0]} <= {ranges[0][1] + last}"
    else:
        text = f"at the {explorer.visited:,} points within a summed distance {last} of the starts"
    return text + f", and at {explorer.probed:,} further points" * bool(explorer.probed)
