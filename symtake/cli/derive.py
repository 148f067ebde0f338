"""``symtake derive``."""

import typer

app = typer.Typer()
