"""`absa summarize`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from absa_cli.commands.inputs import column_list, read_texts, text_names
from absa_cli.commands.opinion_sources import Saved, Shipped
from absa_cli.commands.overwriting import refuse_overwriting
from absa_cli.datasets import writers
from absa_cli.datasets.catalogue import CATALOGUE
from absa_cli.datasets.cells import find_column, header_key
from absa_cli.datasets.corpus import Audit
from absa_cli.datasets.readers import Header, Reading
from absa_cli.datasets.rows import text_columns
from absa_cli.models.pretrained import reading as pretrained
from absa_cli.models.pretrained.categories import load_categories
from absa_cli.report import terminal
from absa_cli.report.summary import page, workbook
from absa_cli.report.summary.parts import Summary
from absa_cli.report.summary.sections import as_blocks, for_terminal, sections
from absa_cli.report.writing import write_document
from absa_cli.runs.folder import Run, open_run
from absa_cli.runs.progress import Progress
from absa_cli.summary.findings import find
from absa_cli.summary.reviews import compared_groups, reviews_of
from absa_cli.summary.shares import ALL, GROUPINGS
from absa_cli.summary.trends import PERIODS, fitting_period, period_names
from absa_cli.support.errors import AbsaError, listed, suggest
from absa_cli.support.files import output, write_text
from absa_cli.support.spreadsheets import write_csv

_SUFFIXES = (".html", ".htm", ".xlsx", ".csv", ".md", ".tex")


def summarize(
    file: str | Path,
    *,
    categories: str | Path | Mapping[str, str | Sequence[str]] | None = None,
    by: str | Sequence[str] | None = None,
    rating: str | None = None,
    date: str | None = None,
    date_format: str | None = None,
    period: str | None = None,
    compare: Sequence[str] | None = None,
    run: str | Path | Run | None = None,
    out: str | Path | None = None,
    mentions: str | Path | None = None,
    text_column: str | Sequence[str] | None = None,
    label_column: str | None = None,
    language: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    quotes: bool = True,
    header: Header = None,
    min_mentions: int = 5,
    trust: bool = False,
    show: bool = False,
) -> pd.DataFrame:
    """Summarise a file of reviews, and return the table of aspects.

    Args:
        file: A table of reviews, or the name of a data set.
        categories: The aspects to count: a YAML file, a shipped list's name, or a mapping.
        by: One or two columns of groups, such as branches or products.
        rating: The column of the stars, by which complaints are then ranked.
        date, date_format: The column of the dates, and their format in `strptime`'s codes.
        period: `month`, `quarter` or `year`; by default what fits the dates.
        compare: Two values of the first `by`, to set side by side.
        run: A run whose saved model reads the reviews, instead of `pretrained`.
        out: A page or a workbook to write; or, as `.csv`, the returned table.
        mentions: A file to write with a line for each opinion.
        text_column: The column of the reviews; by default the one with the most prose.
        label_column: A column never to take for the text.
        language: The reviews' language, which the model must read. The page's quotations get it.
        encoding, sheet, quotes, header: How to read the file, as in a config's `dataset`.
        min_mentions: Leave out aspects that fewer reviews mention.
        trust: Allow a saved model to run its author's code.
        show: Print progress and the findings.
    """
    path, by, progress, audit = Path(file), column_list(by), Progress(quiet=not show), Audit()
    out, mentions = (Path(name) if name else None for name in (out, mentions))
    _check_options(by, period, min_mentions)
    for flag, value, needed, other in (
        ("--trust", trust, "--run", run),
        ("--compare", compare, "--by", by),
        ("--period", period, "--date", date),
        ("--date-format", date_format, "--date", date),
    ):
        if value and not other:
            raise AbsaError(f"{flag} has no effect without {needed}")
    runs = [open_run(run)] if run else []
    _check_outputs(out, mentions, path, runs)
    wanted = None if categories is None else load_categories(categories)
    source = Saved.load(runs[0], language, trust) if runs else Shipped(language)
    named = list(filter(None, [*by, rating, date]))
    reading = Reading(None, encoding, sheet, quotes, named, header)
    table, texts, columns = _read(path, text_column, label_column, reading, source.text_columns)
    try:
        reviews = reviews_of(table, texts, audit, by, rating, date, date_format)
        if compare:
            compared_groups(reviews, compare)
        progress.say(f"Reading {len(reviews):,} reviews from the column {listed(columns)}.")
        found, method = source.read(reviews["text"].reset_index(drop=True), wanted, progress)
        reviews, opinions = _readable(reviews, found, audit)
    except AbsaError as error:
        raise error.within(path) from None
    table, reviews = table.iloc[reviews.index], reviews.reset_index(drop=True)
    period = (period or fitting_period(reviews["date"])) if reviews["date"].count() else None
    reviews["period"] = period_names(reviews["date"], period) if period else ""
    pair = compared_groups(reviews, compare) if compare else None
    summary = Summary(
        findings=find(reviews, opinions, period, pair, min_mentions),
        source=path.name,
        by=[str(find_column(table, name, "--by").name) for name in by],
        period=period,
        categories=wanted is not None,
        language=language,
        method=method,
        left_out=audit.dropped,
        min_mentions=min_mentions,
    )
    if len(columns) > 1:
        table = writers.with_added(table, pd.DataFrame({"joined_text": reviews["text"]}))
    typed = table
    if writers.is_workbook(out) or writers.is_workbook(mentions):
        read = dict(zip(GROUPINGS, by, strict=False), rating=rating, date=date)
        find_types = _is_data_set(path) or writers.stores_text_only(path)
        typed = workbook.as_read(table, reviews, read, find_types)
    if mentions:
        own = typed if writers.is_workbook(mentions) else table
        count = writers.write_chunks([workbook.mention_table(own, reviews, opinions)], mentions)
        progress.say(f"Wrote {count:,} opinions to {mentions}")
    if out:
        _write(summary, out, typed, opinions)
    if show:
        terminal.show(for_terminal(summary))
        progress.say(f"Summary: {out}" if out else "--out page.html writes it all, with sentences.")
    return workbook.aspect_table(summary)


def _check_options(by: list[str], period: str | None, min_mentions: int) -> None:
    if min_mentions < 1:
        raise AbsaError("--min-mentions: expected 1 or more")
    if len(by) > 2 or len(set(map(header_key, by))) < len(by):
        raise AbsaError(f"--by: expected one column or two different ones, got {listed(by)}")
    if period and period not in PERIODS:
        raise AbsaError(f"--period: unknown name '{period}'", suggest(period, PERIODS))


def _check_outputs(out: Path | None, mentions: Path | None, file: Path, runs: list[Run]) -> None:
    """Before the reviews are read, which may take minutes."""
    if out and mentions and out.resolve() == mentions.resolve():
        raise AbsaError("--out and --mentions name the same file", "Choose another name.")
    for flag, path, suffixes, sheets in (
        ("--out", out, _SUFFIXES, workbook.SHEETS),
        ("--mentions", mentions, writers.SUFFIXES, (writers.SHEET,)),
    ):
        if path and path.suffix.lower() not in suffixes and (path.suffix or not path.exists()):
            raise AbsaError(f"{flag}: cannot write {path.name}", f"End it in {listed(suffixes)}.")
        refuse_overwriting(path, file, runs=runs, flag=flag)
        if path and writers.is_workbook(path):
            writers.refuse_losing_sheets(path, sheets)


def _is_data_set(path: Path) -> bool:
    return str(path) in CATALOGUE and not path.is_file()


def _read(
    path: Path,
    text_column: str | Sequence[str] | None,
    label_column: str | None,
    reading: Reading,
    trained: list[str],
) -> tuple[pd.DataFrame, pd.Series, list[str]]:
    """`read_texts`, also for a data set of the catalogue."""
    if not _is_data_set(path):
        if not (path.suffix or path.exists()):
            raise AbsaError(f"{path}: no such file or data set", suggest(path, CATALOGUE))
        return read_texts(path, text_column, label_column, reading, trained)
    reading.refuse_unused()
    table = CATALOGUE[str(path)].table()
    if label_column:
        find_column(table, label_column, "--label-column")
    taken = [*reading.columns, *column_list(label_column)]
    names = text_names(table, column_list(text_column), trained, taken)
    return table, text_columns(table, names)["text"], names


def _readable(
    reviews: pd.DataFrame, found: pretrained.Reading, audit: Audit
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Leave out the unread rows, which would pass for having no complaint."""
    reason = f"in a language that the model can't read (perhaps {listed(found.languages, 5)})"
    if found.unreadable.all():
        raise AbsaError(
            f"every text is {reason}", "Check --text-column, or train a model for --run."
        )
    lost = reviews.loc[found.unreadable & (reviews["group"] != ALL), "group"].value_counts()
    if len(lost):
        reason += f", from {listed((f'{group} ({count:,})' for group, count in lost.items()), 5)}"
    rows = found.opinions["row"].to_numpy()
    places = (~found.unreadable).cumsum() - 1
    opinions = found.opinions.assign(row=places[rows])[~found.unreadable[rows]]
    return audit.drop(reviews, found.unreadable, reason), opinions.reset_index(drop=True)


def _write(summary: Summary, out: Path, table: pd.DataFrame, opinions: pd.DataFrame) -> None:
    if writers.is_workbook(out):
        workbook.write(summary, table, opinions, out)
    elif out.suffix.lower() == ".csv":
        write_csv(workbook.aspect_table(summary).round(4), out, output)
    elif out.suffix.lower() in (".html", ".htm"):
        write_text(out, page.render(summary, sections(summary)), output)
    else:
        write_document(as_blocks(sections(summary)), out)
