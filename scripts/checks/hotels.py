"""`summarize` against the gold of oats_hotels, with broad categories and with fine ones."""

import tempfile
from pathlib import Path

import pandas as pd
import yaml

import absa_cli
from absa_cli.datasets.catalogue import CATALOGUE

FEWEST_OPINIONS = 100  # of the gold, for a category to be listed


def counts(opinions):
    """By aspect: opinions, the negative share of those with a side, and reviews that complain."""
    sided = opinions[opinions["sentiment"].isin(["positive", "negative"])]
    negative = sided["sentiment"] == "negative"
    return pd.DataFrame(
        {
            "opinions": opinions.groupby("aspect").size(),
            "negative_share": negative.groupby(sided["aspect"]).mean(),
            "complaints": sided[negative].groupby("aspect")["review"].nunique(),
        }
    )


def comparisons(folder):
    sentences = CATALOGUE["oats_hotels"].table().query("part == 'test'")
    sentences.groupby("review")["text"].agg(" ".join).to_csv(folder / "reviews.csv")
    pairs = zip(sentences["review"], sentences["aspects"], strict=True)
    gold = pd.DataFrame([each | {"review": review} for review, own in pairs for each in own])
    gold["sentiment"] = gold["sentiment"].str.lower()
    lists = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text("utf-8"))
    for name, categories in lists.items():
        absa_cli.summarize(folder / "reviews.csv", categories=categories, mentions=folder / "m.csv")
        aspects = gold["category"] if name == "full" else gold["category"].str.split("#").str[0]
        sides = {"gold": gold.assign(aspect=aspects), "absa": pd.read_csv(folder / "m.csv")}
        gold_counts, own_counts = (counts(own).add_prefix(f"{s}_") for s, own in sides.items())
        both = gold_counts.query(f"gold_opinions >= {FEWEST_OPINIONS}").join(own_counts)
        yield both.reset_index().assign(categories=name)


def table() -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as scratch:
        return pd.concat(comparisons(Path(scratch)))
