"""The command line. Each command imports the mathematics when it runs, so that --help is quick."""

import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

import symtake
from symtake.cli import derive, proofs, race, repl, skill
from symtake.cli.options import NEGATIVE_NUMBERS, examples
from symtake.errors import SymtakeError

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=examples(
        "race 100",
        "derive asymptotics --steps d4 --terms 2",
        "solve 10 --take 1,2",
        'verify "2^n > n^2 for n >= 5"',
    ),
)
app.command(epilog=race.EXAMPLES, context_settings=NEGATIVE_NUMBERS)(race.race)
app.add_typer(derive.app, name="derive")
for command in (skill.solve, skill.period, skill.tree, skill.play):
    app.command(epilog=skill.EXAMPLES[command.__name__], context_settings=NEGATIVE_NUMBERS)(command)
app.command(epilog=proofs.EXAMPLES["verify"], context_settings=NEGATIVE_NUMBERS)(proofs.verify)
app.command(epilog=proofs.EXAMPLES["audit"])(proofs.audit)
app.command(epilog=examples("repl"))(repl.repl)


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Computer algebra for take-away games."""
    if version or context.invoked_subcommand is None:
        print(f"symtake {symtake.__version__}" if version else context.get_help())
        raise typer.Exit


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. An error is one line on stderr."""
    try:
        return int(app(args=arguments, prog_name="symtake", standalone_mode=False) or 0)
    except (SymtakeError, typer.TyperException) as error:
        message = error.format_message() if isinstance(error, typer.TyperException) else str(error)
        print(f"symtake: {' '.join(message.split())}", file=sys.stderr)
        return 2
    except (KeyboardInterrupt, typer.Abort):
        return 130
    except BrokenPipeError:  # the reader has left; nothing more can be flushed to it
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
