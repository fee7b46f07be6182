"""Named data sets: where they come from, how they are read, and their usual columns."""

from __future__ import annotations

import html
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from absa_cli.datasets.downloads import NltkCorpus
from absa_cli.datasets.entries import SAMPLE_CREDIT as SAMPLE_CREDIT
from absa_cli.datasets.entries import THREE, Entry, in_parts, public_files
from absa_cli.datasets.opinion_sets import OPINION_SETS
from absa_cli.datasets.readers import Reading, read_table
from absa_cli.datasets.readers.tagged import parse_liu
from absa_cli.support.errors import AbsaError, suggest
from absa_cli.support.files import shipped

TWO_FROM_STARS = {"negative": ["1", "2"], "positive": ["4", "5"]}


def _joined(format: str | None = None) -> Callable[..., pd.DataFrame]:
    return lambda *paths: pd.concat(read_table(path, Reading(format)) for path in paths)


def _laroseda(positive: Path, negative: Path, test: Path) -> pd.DataFrame:
    table = _joined()(positive, negative)
    held_out = table["index"].isin(read_table(test)["index"])
    return table.assign(part=held_out.map({True: "test", False: "train"}))


def _movie_reviews(folder: Any) -> pd.DataFrame:
    return pd.DataFrame(
        {"file": f"{part}/{file.name}", "text": file.read_text(encoding="utf-8"), "label": label}
        for part, label in (("neg", "negative"), ("pos", "positive"))
        for file in sorted((folder / part).iterdir(), key=lambda file: file.name)
    )


def _liu_products(five: Any, *three: Path) -> pd.DataFrame:
    files = [file for file in five.iterdir() if file.name != "README.txt"]
    return pd.concat(
        parse_liu(file.read_text(encoding="utf-8").splitlines(), file.name.removesuffix(".txt"))
        for file in [*sorted(files, key=lambda file: file.name), *three]
    )


def _restaurant_reviews(path: Path) -> pd.DataFrame:
    # The reviewers' names stop here.
    return read_table(path)[["Restaurant", "Review", "Rating"]]


def _cesamard(path: Path) -> pd.DataFrame:
    def plain(text: str) -> str:
        """It was escaped twice, as in `&amp;nbsp;`."""
        return html.unescape(html.unescape(text.replace("\\n", " "))).strip()

    table = read_table(path)
    return pd.DataFrame(
        {
            "title": table["Title"].map(plain),
            "text": table["Review_S"].map(plain),
            "domain": table["Domain"],
            "sentiment": table["Sentiment"].map({"0": "negative", "1": "neutral", "2": "positive"}),
            "emotion": table["Emotion"],
        }
    )


def _sample(language: str, about: str) -> Entry:
    return Entry(
        f"{about} with stars, domain and aspect terms; model-written and model-labelled",
        lambda: read_table(shipped("data") / f"sample_{language}.jsonl"),
        [],
        dict(language=language, id="id", label="stars", classes=TWO_FROM_STARS, group="domain"),
        dict(language=language, id="id", label="sentiment", classes=THREE, group="domain"),
    )


def _blitzer(domain: str) -> Entry:
    return Entry(
        f"2,000 Amazon reviews: {domain}. Each title is read too, as the first line of its text; "
        "`dataset.text: text` leaves it out",
        _joined(),
        public_files("negative.review", "positive.review", folder=f"blitzer/{domain}"),
        dict(text=["title", "text"], label="rating", classes=TWO_FROM_STARS),
    )


CATALOGUE = {
    "sample_en": _sample("en", "Shipped English reviews"),
    "sample_ro": _sample("ro", "Shipped Romanian reviews"),
    "laroseda": Entry(
        "15,000 Romanian product reviews with 1, 2, 4 or 5 stars. Their titles are read too, and "
        "nearly give the label away; `dataset.text: content` leaves them out",
        _laroseda,
        public_files(
            "positive_reviews.json",
            "negative_reviews.json",
            "laroseda_test.json",
            folder="laroseda",
        ),
        dict(
            language="ro",
            id="index",
            text=["title", "content"],
            label="starRating",
            classes=TWO_FROM_STARS,
            split="part",
        ),
    ),
    "emag": Entry(
        "21,753 short Romanian review texts with 1 to 5 stars",
        _joined(),
        public_files("Scraped reviews.xlsx", folder="emag-ploscar"),
        dict(language="ro", unit="sentence", text="ReviewText", label="Rating"),
    ),
    "movie_reviews": Entry(
        "2,000 long English film reviews",
        _movie_reviews,
        [NltkCorpus("movie_reviews")],
        dict(id="file", label="label"),
    ),
    "blitzer_books": _blitzer("books"),
    "blitzer_dvd": _blitzer("dvd"),
    "blitzer_electronics": _blitzer("electronics"),
    "restaurant_reviews": Entry(
        "10,000 English reviews of 100 restaurants with 1 to 5 stars",
        _restaurant_reviews,
        public_files("Restaurant reviews.csv", folder="restaurant-reviews-10k"),
        dict(text="Review", label="Rating", classes={n: [n] for n in "12345"}, group="Restaurant"),
    ),
    "digikala": Entry(
        "3,261 Persian product reviews",
        _joined(),
        public_files("data.csv", folder="digikala"),
        dict(
            language="fa",
            label="Suggestion",
            classes={"negative": ["3"], "neutral": ["2"], "positive": ["1"]},
        ),
    ),
    "sentipers": Entry(
        "15,683 Persian sentences about electronics, rated -2 to 2",
        _joined(),
        public_files("sentipers.xlsx", folder="sentipers"),
        dict(
            language="fa",
            unit="sentence",
            label="polarity",
            classes={"negative": ["-2", "-1"], "neutral": ["0"], "positive": ["1", "2"]},
            group="file",
        ),
    ),
    "liu_products": Entry(
        "Review sentences of eight products, with aspect terms",
        _liu_products,
        [
            NltkCorpus("product_reviews_1"),
            *public_files("Computer.txt", "Router.txt", "Speaker.txt", folder="liu-3products"),
        ],
        dict(unit="sentence", review="review", group="product"),
        dict(label="sentiment", review="review", group="product"),
    ),
    **OPINION_SETS,
    "semeval17_tweets": Entry(
        "SemEval-2017 subtask A: the 2016 tweets to train, the 2017 ones to test",
        in_parts("test", format="semeval17"),
        public_files(
            *(f"twitter-2016{part}-A.tsv" for part in ("train", "dev", "devtest", "test")),
            "SemEval2017-task4-test.subtask-A.english.txt",
            folder="semeval2017",
        ),
        dict(label="label", classes=THREE, split="part"),
    ),
    "cesamard": Entry(
        "3,897 Amazon reviews with domain, sentiment and emotion",
        _cesamard,
        public_files("CESAMARD-Aspect_Dataset.csv", folder="cesamard-aspect"),
        dict(text=["title", "text"], label="sentiment", classes=THREE, group="domain"),
    ),
    "abea_tweets": Entry(
        "2,621 tweets with an emotion for each term",
        in_parts("dev", "test", format="abea"),
        public_files(
            *(f"abea_w_none_clean_{part}.txt" for part in ("train", "trial", "test.gold")),
            folder="abea-tweets",
        ),
        dict(unit="aspect", split="part"),
        dict(label="emotion", split="part"),
    ),
}


def find_entry(name: str, language: str | None = None) -> Entry:
    """The data set `name`, with its files in `language` if it comes in several."""
    if entry := CATALOGUE.get(name):
        if not (language and entry.languages):
            return entry
        if language not in entry.languages:
            raise AbsaError(
                f"dataset.language: {name} has no '{language}'",
                f"Choose from: {', '.join(sorted(entry.languages))}.",
            )
        return replace(entry, files=entry.languages[language])
    is_file = Path(name).suffix or Path(name).exists()
    fix = f"For a file, write `dataset: {{path: {name}}}`." if is_file else suggest(name, CATALOGUE)
    raise AbsaError(f"dataset: unknown name '{name}'", fix)
