"""How well `pretrained` sorts test sentences into the lists of pretrained/categories.yaml."""

import pandas as pd

from absa_cli.models.pretrained.reading import read_opinions
from scripts.pretrained.categories import Trial, trials


def _f1(*tables: pd.DataFrame) -> float:
    given, gold = (set(table.itertuples(index=False, name=None)) for table in tables)
    return 2 * len(given & gold) / (len(given) + len(gold))


def _figures(trial: Trial) -> dict[str, float | str]:
    found = read_opinions(pd.Series(trial.texts), trial.categories).opinions
    given, gold = (
        opinions.loc[opinions["aspect"] != "", ["row", "aspect", "sentiment"]].drop_duplicates()
        for opinions in (found, trial.gold)
    )
    others = set(range(len(trial.texts))) - set(gold["row"])
    return {
        "list": trial.name,
        "sentences": len(trial.texts),
        "f1": _f1(given[["row", "aspect"]], gold[["row", "aspect"]]),
        "f1_with_sentiment": _f1(given, gold),
        "others_given_one": len(others & set(given["row"])) / len(others),
        "negative_share": (given["sentiment"] == "negative").mean(),
        "gold_negative_share": (gold["sentiment"] == "negative").mean(),
    }


def table() -> pd.DataFrame:
    return pd.DataFrame(map(_figures, trials("test")))
