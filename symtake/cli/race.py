"""``symtake race``."""

from typing import Annotated

import typer

from symtake.cli.options import AllowOption, FormatOption, OutputOption, StepsOption, examples

EXAMPLES = examples(
    "race 100", "race 1..20 --steps d6", 'race 5 --steps "1:p, 2:1-p"', "race 5 7 --format json"
)


def race(
    targets: Annotated[list[str], typer.Argument(help="A target, a run (1..20), or one each.")],
    steps: StepsOption = "1,2",
    digits: Annotated[int, typer.Option(help="Significant digits of the decimals.")] = 15,
    format: FormatOption = None,
    output: OutputOption = None,
    allow: AllowOption = None,
) -> None:
    """Each player's chance of reaching the target first."""
    from symtake.algebra.text import quantities
    from symtake.cli.terminal import deliver, working
    from symtake.race.game import Race
    from symtake.race.summary import chances_report

    with working(allow):
        text = " ".join(targets)
        goals = quantities(text, "a target")
        cases = [(n,) for n in goals] if ".." in text else [tuple(goals)]
        deliver(chances_report(Race(steps), cases, digits), format, output)
