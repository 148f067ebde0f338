"""``symtake race``."""

from typing import Annotated

import typer

from symtake.cli.options import AllowOption, FormatOption, OutputOption, examples

EXAMPLES = examples(
    "race 100", "race 1..20 --steps d6", 'race 5 --steps "1:p, 2:1-p"', "race 5 7 --format json"
)
StepsOption = Annotated[
    str, typer.Option(metavar="LAW", help='The law of a move: "1,2", "2d6" or "1:p, 2:1-p".')
]


def race(
    targets: Annotated[list[str], typer.Argument(help="A target, a run (1..20), or one each.")],
    steps: StepsOption = "1,2",
    digits: Annotated[int, typer.Option(help="Significant digits of the decimals.")] = 15,
    format: FormatOption = None,
    output: OutputOption = None,
    allow: AllowOption = None,
) -> None:
    """Each player's chance of reaching the target first."""
    from symtake.algebra.numbers import rounded
    from symtake.algebra.report import Report, Table
    from symtake.algebra.text import integers
    from symtake.cli.terminal import deliver, working
    from symtake.race.game import Race

    with working(allow):
        game, text = Race(steps), " ".join(targets)
        goals = integers(text, "a target")
        rows = []
        for player, name in enumerate(["Alice", "Bob"], 1):
            chance = game.wins(player)
            values = chance.values(goals) if ".." in text else [chance(*goals)]
            rows += [(n, name, rounded(v, digits) if v.is_Rational else "", v) for n, v in zip(goals, values, strict=False)]
        table = Table(["target", "player", "decimal", "exact"], sorted(rows))
        deliver(Report(["Alice moves first.", table], {"chances": rows}), format, output)
