"""Slow and plain versions of the mathematics, sharing no code with the package."""

import json
import random
from fractions import Fraction
from functools import cache
from pathlib import Path

import sympy as sp

_DATA = json.loads((Path(__file__).parent / "data/published-values.json").read_text())
PUBLISHED = {row["id"]: row["published"] for row in _DATA["races"] + _DATA["games_of_skill"]}


def random_law(seed, steps=range(1, 8), sizes=(1, 2, 2, 3, 4)):
    rng = random.Random(seed)
    weights = {step: rng.randint(1, 5) for step in rng.sample(list(steps), rng.choice(sizes))}
    return {step: Fraction(weight, sum(weights.values())) for step, weight in weights.items()}


def paper_recurrence(law):
    """The paper's P(i, j): the chance of the player who waits and needs j; the mover needs i."""

    @cache
    def chance(i, j):
        return 1 if j <= 0 else 1 - sum(p * chance(j, i - step) for step, p in law.items())

    return lambda i, j: sp.sympify(chance(i, j), strict=True)
