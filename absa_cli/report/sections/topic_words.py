"""Tables of the topic models' top words and phrases: Bagheri's Tables 7 and 8."""

from __future__ import annotations

import pandas as pd

from absa_cli.report.document import Cell, Column, Table
from absa_cli.report.score_tables import ABSENT, number

SHOWN_ASPECTS = 3
SHOWN_WORDS = 5
SHOWN_PHRASES = 10
LISTED_WORDS = 10  # where each aspect has a line


def tables(shown: dict[str, pd.DataFrame]) -> list[Table]:
    """`shown` has each model's `topics` artifact."""
    # Only the models whose aspects have no sentiment of their own give their positive share.
    neutral = {model: topics for model, topics in shown.items() if "positive" in topics}
    sided = {model: topics for model, topics in shown.items() if model not in neutral}
    found = [_top_words(sided, sentiment) for sentiment in ("positive", "negative") if sided]
    found += [_aspects(model, topics) for model, topics in neutral.items()]
    return found + [table for each in shown.items() if (table := _phrases(*each)).rows]


def _aspect(aspect: float) -> str:
    """Opinion topics belong to no aspect, and have the number 0."""
    return f"{aspect:g}" if aspect else ABSENT


def _aspects(model: str, topics: pd.DataFrame) -> Table:
    rows: list[list[Cell | str]] = []
    for _, lines in topics.groupby(["aspect", "sentiment"]):
        topic, words = lines.iloc[0], ", ".join(lines["words"][:LISTED_WORDS])
        name = (
            f"aspect {topic['aspect']:g}" if topic["aspect"] else f"{topic['sentiment']} opinions"
        )
        positive = number(topic["positive"]) if topic["aspect"] else ABSENT
        rows.append([name, number(topic["share"]), positive, words])
    figures = (Column(name, numeric=True) for name in ("Share", "Positive"))
    note = (
        "From the first fit. Share is the topic's part of all the words or phrases. Positive is "
        "the part of an aspect that stands in positive sentences. Words that are common in every "
        "topic rank low."
    )
    return Table(f"Aspects of {model}", [Column("Topic"), *figures, Column("Words")], rows, [note])


def _top_words(shown: dict[str, pd.DataFrame], sentiment: str) -> Table:
    rows: list[list[Cell | str]] = []
    for model, topics in shown.items():
        own = topics[(topics["sentiment"] == sentiment) & (topics["rank"] <= SHOWN_WORDS)]
        coherence = own.groupby("aspect")["npmi"].first()
        chosen = coherence.sort_values(ascending=False, kind="stable").index[:SHOWN_ASPECTS]
        lines = own.set_index(["aspect", "rank"])
        head: list[Cell | str] = [Cell(model, bold=True)]
        for aspect in chosen:
            head += [Cell(f"aspect {aspect:g} of {topics['aspect'].max():g}", bold=True), ""]
        rows.append(head)
        for rank in range(1, SHOWN_WORDS + 1):
            row: list[Cell | str] = [""]
            for aspect in chosen:
                line = lines.loc[aspect, rank] if (aspect, rank) in lines.index else None
                row += ["", ""] if line is None else [line["words"], number(line["probability"])]
            rows.append(row)
    width = max(map(len, rows))
    columns = [Column("Word"), Column("Probability", numeric=True)] * (width // 2)
    return Table(
        f"Top words under {sentiment} sentiment",
        [Column("Model"), *columns],
        [row + [""] * (width - len(row)) for row in rows],
        ["The most coherent aspects of the first fit; artifacts/ has all. ¬ marks a negated word."],
    )


def _phrases(model: str, topics: pd.DataFrame) -> Table:
    phrases = topics[topics["words"].str.contains(" ")]
    weighed = phrases.assign(weight=phrases["probability"] * phrases["share"])
    best = weighed.sort_values(["sentiment", "weight"], ascending=False).groupby("sentiment")
    rows: list[list[Cell | str]] = [
        [line.sentiment, line.words, _aspect(line.aspect), f"{line.probability:.4f}"]
        for line in best.head(SHOWN_PHRASES).itertuples()
    ]
    figures = (Column(name, numeric=True) for name in ("Aspect", "Probability"))
    note = "A phrase's probability is its share of its topic's phrases, single words included."
    columns = [Column("Sentiment"), Column("Phrase"), *figures]
    return Table(f"Commonest phrases of {model}", columns, rows, [note])
