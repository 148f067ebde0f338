"""A race's chances, laid out for reading."""

from collections.abc import Sequence
from typing import Any

from symtake.algebra.numbers import rounded, whole
from symtake.algebra.report import Report, Table
from symtake.limits import require
from symtake.race.game import NAMES, Race


def chances_report(race: Race, cases: Sequence[tuple[int, ...]], digits: int) -> Report:
    """Every player's chance in each case, where a case is one target or one for each player."""
    require("digits", whole(digits, "digits", 1), "this decimal")
    bob = race.p.values(n for (n,) in cases) if len(cases) > 1 else [race.p(*cases[0])]
    records: list[dict[str, Any]] = [
        {
            "target": case[(player - 1) % len(case)],
            "player": player,
            "decimal": rounded(value, digits) if value.is_Rational else None,
            "exact": value,
        }
        for case, chance in zip(cases, bob, strict=True)
        for player, value in enumerate([1 - chance, chance], 1)
    ]
    columns = [key for key in records[0] if any(row[key] is not None for row in records)]
    named = [row | {"player": NAMES[row["player"] - 1].title()} for row in records]
    rules = f"Steps {race.steps}. Alice moves first; the first to reach the target wins."
    table = Table(columns, [[row[key] for key in columns] for row in named])
    return Report([rules, table], {"steps": dict(race.steps), "moves_first": 1, "chances": records})
