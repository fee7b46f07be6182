"""The command line: parse, call, print. Everything heavy is imported inside a command."""

import atexit
import gc
import shlex
import sys
import warnings
from pathlib import Path
from typing import Annotated

import typer

import absa_cli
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
RunFolder = Annotated[Path, typer.Argument(metavar="RUN", help="A run folder.")]
DataFile = Annotated[Path, typer.Argument(metavar="FILE", help="A table of reviews.")]
TextColumn = Annotated[list[str] | None, typer.Option(help="The text's column; repeat to join.")]
LabelColumn = Annotated[str | None, typer.Option(help="The label's column.")]
Encoding = Annotated[str | None, typer.Option(help="For a file that isn't Unicode: cp1252, say.")]
Sheet = Annotated[str | None, typer.Option(help="Which sheet of a workbook.")]
Language = Annotated[str | None, typer.Option(help="The text's language, as an ISO 639 code.")]
Quotes = Annotated[bool, typer.Option(help="Whether a CSV or TSV file quotes its cells.")]
UnusedLabel = Annotated[str | None, typer.Option(help="A label column, which is never read.")]
Trust = Annotated[bool, typer.Option("--trust", help="Let a saved model run its author's code.")]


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


@app.command()
def evaluate(
    run: Annotated[Path | None, typer.Argument(metavar="[RUN]", help="A run folder.")] = None,
    data: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="Score the saved model on this.")
    ] = None,
    against: Annotated[
        Path | None,
        typer.Option(metavar="BASELINE", help="Exit 1 if worse than this run or metrics.csv."),
    ] = None,
    metric: Annotated[list[str] | None, typer.Option(help="Compare only this metric.")] = None,
    tolerance: Annotated[
        list[str] | None, typer.Option(metavar="[M=]0.01", help="How much worse may pass.")
    ] = None,
    predictions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Score its columns gold and predicted.")
    ] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    quotes: Quotes = True,
    trust: Trust = False,
) -> None:
    """Score a run again, on other data, or against a baseline; or any system's output."""
    if bool(run) == bool(predictions) or sum(map(bool, (data, against, predictions))) > 1:
        raise AbsaError("give RUN, RUN --data, RUN --against or --predictions: one of the four")
    if ((metric or tolerance) and not against) or (text_column and not data):
        raise AbsaError("--metric and --tolerance need --against, and --text-column needs --data")
    from absa_cli.report import building, terminal

    if run and against:
        from absa_cli.commands.comparing import compare, parse_tolerances

        verdict = compare(run, against, metric or [], parse_tolerances(tolerance or []))
        terminal.show(verdict.blocks())
        raise typer.Exit(0 if verdict.passed else 1)
    reading = dict(encoding=encoding, sheet=sheet, quotes=quotes, label_column=label_column)
    if predictions:
        scored = absa_cli.evaluate_predictions(predictions, **reading)
    else:
        scored = absa_cli.evaluate(run, data, trust=trust, text_column=text_column, **reading)
    terminal.show(building.results(scored))
    raise typer.Exit(1 if scored.failures else 0)


@app.command()
def report(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN...", help="Run folders.")],
    format: Annotated[
        str | None,
        typer.Option(metavar="md|html|latex|csv", help="By default what --out tells, else md."),
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Write here instead of to stdout.")] = None,
) -> None:
    """Write runs up, with tables in the papers' layout."""
    text = absa_cli.write_report(*runs, format=format, out=out)
    typer.echo(f"Wrote {out}\n" if out else text, nl=False, err=bool(out))


@app.command()
def predict(
    run: RunFolder,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="A table of texts.")] = None,
    text: Annotated[list[str] | None, typer.Option(help="A text, instead of a file.")] = None,
    term: Annotated[str | None, typer.Option(help="With --text: the aspect term to label.")] = None,
    out: Annotated[
        Path | None, typer.Option(help="A .csv, .xlsx, .jsonl or .parquet; else CSV to stdout.")
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add neighbours, or the weightiest words.")
    ] = False,
    text_column: TextColumn = None,
    label_column: UnusedLabel = None,
    term_column: Annotated[str | None, typer.Option(help="The aspect term's column.")] = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    quotes: Quotes = True,
    trust: Trust = False,
) -> None:
    """Apply a run's saved model to unlabelled text."""
    if bool(file) == bool(text) or (term and not text):
        raise AbsaError("give either FILE or --text; --term goes with --text")
    if file:
        columns = dict(text_column=text_column, term_column=term_column)
        reading = dict(encoding=encoding, sheet=sheet, quotes=quotes, label_column=label_column)
        rows = absa_cli.predict_file(
            run, file, out, explain=explain, trust=trust, **columns, **reading
        )
    else:
        import pandas as pd

        from absa_cli.commands.inputs import refuse_overwriting
        from absa_cli.datasets.writers import write_chunks

        refuse_overwriting(out)
        table = pd.DataFrame({"text": text, **({"term": term} if term else {})})
        rows = write_chunks([absa_cli.predict(run, table, explain=explain, trust=trust)], out)
    if out:
        typer.echo(f"Wrote {rows:,} rows to {out}", err=True)


@app.command()
def summarize(
    file: DataFile,
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="A summary for each value.")
    ] = None,
    run: Annotated[Path | None, typer.Option(help="Find aspects with this run's model.")] = None,
    out: Annotated[Path | None, typer.Option(help="A .html, .md, .tex or .csv file.")] = None,
    min_mentions: Annotated[
        int | None, typer.Option(min=1, help="Leave out aspects that fewer reviews mention.")
    ] = None,
    text_column: TextColumn = None,
    label_column: UnusedLabel = None,
    language: Language = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    trust: Trust = False,
) -> None:
    """What the reviews praise and fault, by aspect. Needs no labels."""
    given = dict(by=by, run=run, out=out, min_mentions=min_mentions, text_column=text_column)
    given |= dict(label_column=label_column, language=language, encoding=encoding, sheet=sheet)
    absa_cli.summarize(file, trust=trust, show=True, **{k: v for k, v in given.items() if v})


@app.command()
def init(
    file: DataFile,
    out: Annotated[Path | None, typer.Option(help="The config. [default: NAME.yaml]")] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    language: Language = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Write a commented starter config for your own data."""
    columns = dict(text_column=text_column, label_column=label_column)
    path = absa_cli.init(file, out, language=language, encoding=encoding, sheet=sheet, **columns)
    typer.echo(path.read_text(encoding="utf-8"), nl=False)
    typer.echo(f"Wrote {path}. Next: absa run {shlex.quote(str(path))}", err=True)


@app.command()
def check(configs: Configs, settings: Settings = None) -> None:
    """Validate configs and their data without training."""
    from absa_cli.report import terminal

    blocked = False
    for config in configs:
        findings = absa_cli.check(config, settings or [])
        terminal.show(findings.blocks)
        blocked |= findings.blocked
    raise typer.Exit(2 if blocked else 0)


@app.command("list")
def list_(
    kind: Annotated[str | None, typer.Argument(metavar="[KIND]")] = None,
    name: Annotated[str | None, typer.Argument(metavar="[NAME]")] = None,
) -> None:
    """Show components, data sets and config keys, with options and defaults."""
    from absa_cli.report import terminal

    terminal.show(absa_cli.list_components(kind, name))


@app.command()
def fetch(
    names: Annotated[
        list[str], typer.Argument(metavar="NAME...", help="Data sets, resources or configs.")
    ],
) -> None:
    """Download data sets and resources ahead of time."""
    absa_cli.fetch(*names)
    typer.echo(f"Ready: {', '.join(names)}", err=True)


def main() -> None:
    """The one place where errors become a message and an exit code."""
    # Importing the libraries makes many objects and no garbage; collecting often costs a second.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    try:
        app(prog_name="absa")
    except AbsaError as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(2)
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        typer.echo(f"Error: {error.strerror or error}{where}", err=True)
        sys.exit(2)
