"""``symtake verify`` and ``symtake audit``."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from symtake.cli.options import AllowOption, FormatOption, FragmentOption, OutputOption, examples
from symtake.errors import InputError, SymtakeError

EXAMPLES = {
    "verify": examples(
        'verify "sum(binomial(n,k), k, 0, n) = 2^n for n >= 0"',
        "verify --file claims.txt -o proofs.tex",
    ),
    "audit": examples("audit wong-xu", "audit wong-xu -o audit.tex"),
}
Proofs = Annotated[bool | None, typer.Option("--proofs/--no-proofs", help="Write the proofs out.")]


def _lines(file: Path) -> list[tuple[int, str, str]]:
    from symtake.proof.reading import read_lines

    try:
        lines = list(read_lines(sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes()))
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    if not lines:
        raise InputError(f"there is no claim in {file}")
    return lines


def verify(
    claim: Annotated[str | None, typer.Argument(help="An equation or an inequality.")] = None,
    file: Annotated[
        Path | None,
        typer.Option("--file", metavar="FILE", help="One claim a line; - is standard input."),
    ] = None,
    proofs: Proofs = None,
    format: FormatOption = None,
    output: OutputOption = None,
    fragment: FragmentOption = False,
    allow: AllowOption = None,
) -> None:
    """Prove a claim, or find its smallest counterexample.

    The exit status is 0 if all are proved, 2 for a bad line, and otherwise 1 if one is refuted or 3
    if one is only checked. LaTeX has the proofs unless --no-proofs is given.
    """
    from symtake.algebra.report import Heading, Report, Table
    from symtake.cli.terminal import session
    from symtake.export.files import format_of
    from symtake.proof.verification import verify as decide

    if (claim is None) == (file is None):
        raise InputError("give either a claim or --file")
    if file and output and os.path.realpath(file) == os.path.realpath(output):
        raise InputError(f"-o would overwrite the claims in {file}; name another file")
    if proofs is None:
        proofs = format_of(output, format) == "latex"
    with session(format, output, fragment, allow) as deliver:
        if file is None:
            verdict = decide(claim)
            report, statuses = verdict.report(proofs), [verdict.status]
        else:
            records: list[dict[str, Any]] = []
            details: list[Any] = []
            for number, label, text in _lines(file):
                try:
                    verdict = decide(text)
                except SymtakeError as error:
                    print(f"symtake: line {number}, {error}", file=sys.stderr)
                    facts = {"statement": text.strip(), "status": "error", "evidence": str(error)}
                else:
                    facts = verdict.data
                    details += (
                        [Heading(label or f"Line {number}"), *verdict.blocks(True)]
                        if proofs
                        else []
                    )
                records.append({"line": number, "label": label, **facts})
            statuses = [record["status"] for record in records]
            columns = ["line", "label", "status", "evidence"]
            table = Table(columns, [[record[key] for key in columns] for record in records])
            counts = ", ".join(
                f"{statuses.count(status)} {status}" for status in dict.fromkeys(statuses)
            )
            report = Report([table, f"{counts}.", *details], {"claims": records})
        deliver(report)
    codes = {"error": 2, "refuted": 1, "checked": 3}
    raise typer.Exit(next((code for status, code in codes.items() if status in statuses), 0))


def audit(
    paper: Annotated[str, typer.Argument(help="The paper: wong-xu.")],
    proofs: Proofs = None,
    format: FormatOption = None,
    output: OutputOption = None,
    fragment: FragmentOption = False,
    allow: AllowOption = None,
) -> None:
    """Referee a paper, statement by statement."""
    from symtake.cli.terminal import session
    from symtake.papers.catalogue import audit as referee

    with session(format, output, fragment, allow) as deliver:
        deliver(referee(paper).report(bool(proofs)))
