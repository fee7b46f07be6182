"""The command line: parse, call, print. Everything heavy is imported inside a command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from absa_cli.support.errors import AbsaError

app = typer.Typer(
    help="Run, guard and write up experiments in aspect-based sentiment analysis.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Configs = Annotated[
    list[str], typer.Argument(metavar="CONFIG...", help="YAML files, or names of shipped configs.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a dotted key with a YAML value."),
]


@app.callback()
def _commands() -> None:
    pass


@app.command()
def run(
    configs: Configs,
    settings: Settings = None,
    out: Annotated[
        Path | None, typer.Option(help="The run folder. [default: results/NAME]")
    ] = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="The most fits at once.")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Send the folds to a Dask cluster.")
    ] = None,
) -> None:
    """Run experiments, or what is missing of them, and print their tables."""
    from absa_cli.commands.running import run_all

    runs = run_all(configs, settings or [], out, jobs, scheduler)
    failed = [each for each in runs if each.record["status"] == "failed"]
    for each in failed:
        for variant, reason in each.failures.items():
            typer.echo(f"{each.record['name']}: {variant} failed: {reason}", err=True)
    raise typer.Exit(1 if failed else 0)


def main() -> None:
    try:
        app(prog_name="absa")
    except AbsaError as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(2)
