"""What the topic models found: Bagheri's Tables 7 to 11 and Figures 8 to 11."""

from __future__ import annotations

from typing import Any

import pandas as pd

from absa_cli.report.charts import error_bars
from absa_cli.report.document import Block, Cell, Column, Figure, Heading, Paragraph, Table
from absa_cli.report.drawing import short
from absa_cli.report.entries import entries_of
from absa_cli.report.majority import MAJORITY, majority_baseline
from absa_cli.report.published import counterparts, figure_text, is_on_same_data, published_figures
from absa_cli.report.score_tables import (
    ABSENT,
    interval_note,
    level,
    mean_with_interval,
    number,
    score_cells,
    score_columns,
)
from absa_cli.report.sections import topic_words
from absa_cli.runs.folder import Run

ARTIFACT = "topics"
SHOWN_SIZE = 10  # words are shown for the variant with nearest this many aspects
PAPER_SIZES = 10, 50  # the numbers of aspects in Tables 10 and 11
PANELS_ACROSS = 3

Series = dict[str, dict[int, str]]  # a model, to its variant for each number of aspects


def findings(run: Run, variants: list[str]) -> list[Block]:
    series = _series(run, variants)
    title = f"Topics of {run.data_of(variants[0])['name']}" if len(run.cohorts) > 1 else "Topics"
    blocks: list[Block] = [Heading(title), *_seed_sources(run, variants)]
    blocks += [*_against_majority(run, variants), *_reversed_fits(run, variants)]
    if len(_sizes(series)) > 1:
        blocks += [_accuracy_chart(run, series), _accuracies(run, series), _best(run, series)]
    shown = {
        model: _first_fit(run, by_size[min(by_size, key=lambda n: abs(n - SHOWN_SIZE))], "topics")
        for model, by_size in series.items()
    }
    blocks += topic_words.tables(shown)
    return [*blocks, _coherence(run, series), _likelihood_chart(run, series)]


def _seed_sources(run: Run, variants: list[str]) -> list[Paragraph]:
    """Where the paper's seed words come from. Other seeds are among the report's options."""
    configs = [run.record["variants"][name]["config"] for name in variants]
    if any(each["method"]["model"].get("seeds") != "paper" for each in configs):
        return []
    text = "The seed words are the 40 of Bagheri's Table 3"
    if run.data_of(variants[0])["language"] != "en":
        text += ", in a language model's loose translation that no native speaker has checked"
    return [Paragraph(f"{text}.")]


def _against_majority(run: Run, variants: list[str]) -> list[Paragraph]:
    """A chain that has split the texts by subject can do worse than one that knows nothing."""
    baseline = majority_baseline(run, variants[0])
    if baseline is None or (majority := baseline.score(MAJORITY, "accuracy")) is None:
        return []
    means = {name: s["mean"] for name in variants if (s := run.score(name, "accuracy")) is not None}
    floor = f"under the majority baseline's accuracy of {number(majority['mean'])}"
    if under := [f"{name} ({number(m)})" for name, m in means.items() if m < majority["mean"]]:
        return [Paragraph(f"These variants are {floor}: {', '.join(under)}.", warning=True)]
    return [Paragraph(f"No variant is {floor}.")]


def _reversed_fits(run: Run, variants: list[str]) -> list[Paragraph]:
    """A mean over seeds hides that a chain may take the worse texts for the positive ones."""
    folds = run.folds[(run.folds["metric"] == "roc_auc") & (run.folds["group"] == "")]
    found = []
    for name in variants:
        areas = folds.loc[folds["variant"] == name, "value"]
        if count := int((areas < 0.5).sum()):
            found.append(f"{name} ({count} of {len(areas)})")
    text = (
        "In some fits the positive side leans towards the negative texts, with a ROC AUC under "
        f"0.5: {', '.join(found)}. They are in the means as they are, since swapping the sides "
        "would take labels."
    )
    return [Paragraph(text, warning=True)] if found else []


def _series(run: Run, variants: list[str]) -> Series:
    """A series is named by the grid's values that set it apart, or else by its model."""
    series: Series = {}
    records = {name: run.record["variants"][name] for name in variants}
    for name, variant in records.items():
        model = variant["config"]["method"]["model"]
        label = "/".join(
            value
            for key, value in variant["axes"].items()
            if key != "model.aspects"
            and any(other["axes"].get(key) != value for other in records.values())
        )
        size, label = model.get("aspects", 0), label or model["name"]
        series.setdefault(name if size in series.get(label, {}) else label, {})[size] = name
    return series


def _sizes(series: Series) -> list[int]:
    return sorted({size for by_size in series.values() for size in by_size})


def _first_fit(run: Run, variant: str, name: str) -> pd.DataFrame:
    table = run.artifact(variant, name)
    assert table is not None
    return table[table["fold"] == table["fold"].iloc[0]]


def _accuracy_by_size(run: Run, by_size: dict[int, str]) -> pd.DataFrame:
    return pd.DataFrame({n: run.score(by_size[n], "accuracy") for n in sorted(by_size)}).T


def _accuracy_chart(run: Run, series: Series) -> Figure:
    def draw(figure: Any) -> None:
        axes, sizes = figure.subplots(), _sizes(series)
        for position, (model, by_size) in enumerate(series.items()):
            scores = _accuracy_by_size(run, by_size)
            shift = 0.04 * (position - (len(series) - 1) / 2)
            axes.errorbar(
                [sizes.index(size) + shift for size in scores.index],
                scores["mean"].astype(float),
                yerr=error_bars(scores),
                marker="osD^v"[position % 5],
                markersize=4.5,
                capsize=2.5,
                label=short(model),
            )
        axes.set_xticks(range(len(sizes)), sizes)
        axes.set(xlabel="Aspects", ylabel="Accuracy")
        axes.grid(axis="y")
        figure.legend(loc="outside upper right", ncols=min(len(series), 5))

    caption = f"Accuracy against the number of aspects: mean and {level(run.protocol)}."
    return Figure("accuracy-by-aspects", caption, draw)


def _accuracies(run: Run, series: Series) -> Table:
    rows: list[list[Cell | str]] = [
        [str(size), *score_cells([run.score(s.get(size, ""), "accuracy") for s in series.values()])]
        for size in _sizes(series)
    ]
    columns = [Column("Aspects", numeric=True), *score_columns(list(series), run.protocol)]
    return Table("Accuracy by number of aspects", columns, rows, [interval_note(run.protocol)])


def _best(run: Run, series: Series) -> Table:
    """Bagheri's Tables 9 to 11 as one. Each published figure stands beside ours."""
    entries, sizes = entries_of(run), [size for size in PAPER_SIZES if size in _sizes(series)]
    pairs = [
        (figure, ours)
        for figure in published_figures(run)
        for ours in counterparts(figure, entries)
        if figure.metric == "accuracy" and not figure.group
    ]
    published = {ours.variant: figure for figure, ours in pairs}

    def cells(variant: str, theirs: str, size: str = "", their_size: str = "") -> list[Cell | str]:
        ours, figure = mean_with_interval(run.score(variant, "accuracy")), published.get(theirs)
        beside = Cell(figure_text(figure), aside=their_size) if figure else ABSENT
        return [ours, *[size] * bool(size), *[beside] * bool(published)]

    rows: list[list[Cell | str]] = []
    for model, by_size in series.items():
        best = int(_accuracy_by_size(run, by_size)["mean"].astype(float).idxmax())
        theirs = {n: published[name].value for n, name in by_size.items() if name in published}
        top = max(theirs, key=theirs.__getitem__, default=best)
        rows.append([model, *cells(by_size[best], by_size[top], str(best), f"({top})")])
        for size in sizes:
            rows[-1] += cells(by_size.get(size, ""), by_size.get(size, ""))
    beside = ["Published"] * bool(published)
    columns = [Column(name, "Best", numeric=True) for name in ("Accuracy", "Aspects", *beside)]
    columns += [
        Column(name, f"{size} aspects", numeric=True)
        for size in sizes
        for name in ("Accuracy", *beside)
    ]
    notes = [
        "As in the paper's Table 9, the best number of aspects is picked on the very labels that "
        "are scored. Those figures are optimistic, and the choice is not label-free, so compare "
        "models at equal numbers of aspects.",
        interval_note(run.protocol),
    ]
    if other := sorted(
        {figure.dataset for figure, ours in pairs if not is_on_same_data(figure, ours)}
    ):
        notes.append(
            f"The published figures are on other data ({', '.join(other)}), so they can't be "
            "compared with ours."
        )
    return Table(
        "Best accuracy, and at equal numbers of aspects", [Column("Model"), *columns], rows, notes
    )


def _coherence(run: Run, series: Series) -> Table:
    def mean(variant: str) -> str:
        topics = _first_fit(run, variant, "topics").drop_duplicates(["sentiment", "aspect"])
        return number(topics["npmi"].mean())

    rows: list[list[Cell | str]] = [
        [str(size), *(mean(each[size]) if size in each else ABSENT for each in series.values())]
        for size in _sizes(series)
    ]
    note = (
        "Mean NPMI of the pairs among each topic's ten top words, in the first fit, by "
        "co-occurrence in the fitted texts. A pair that never meets scores -1."
    )
    columns = [Column(name, numeric=True) for name in ("Aspects", *series)]
    return Table("Topic coherence", columns, rows, [note])


def _likelihood_chart(run: Run, series: Series) -> Figure:
    across = min(len(series), PANELS_ACROSS)
    down = -(-len(series) // across)

    def draw(figure: Any) -> None:
        sizes, lines = _sizes(series), {}
        for position, (model, by_size) in enumerate(series.items(), 1):
            axes = figure.add_subplot(down, across, position)
            for size, variant in sorted(by_size.items()):
                trace = _first_fit(run, variant, "likelihood")
                colour = f"C{sizes.index(size)}"
                (lines[size],) = axes.plot(trace["sweep"], trace["per_token"], ".-", color=colour)
            axes.set(title=short(model), xlabel="Sweep", xscale="log")
            axes.xaxis.set_major_formatter("{x:g}")
            axes.xaxis.set_minor_formatter("")
            axes.grid(axis="y")
        figure.supylabel("Log joint per token", fontsize="medium")
        handles = [lines[size] for size in sizes]
        figure.legend(handles, sizes, title="Aspects", loc="outside right upper")

    caption = (
        "Log probability of the words and their assignments, per token, in the first fit. A flat "
        "line has settled. Models assign different things, so their levels don't compare."
    )
    return Figure("likelihood", caption, draw, (min(3.0 + 2.0 * across, 9.0), 3.2 * down))
