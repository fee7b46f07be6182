"""`python -m scripts.pretrained.categories`: fit the weights that choose categories.

It prints the two lines of weights for models/pretrained/categorizing.py, from training parts.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from absa_cli.config.dataset import Dataset
from absa_cli.config.yaml_file import read_yaml
from absa_cli.datasets.loading import load_corpus
from absa_cli.datasets.opinions import by_row, gold_opinions
from absa_cli.datasets.rows import GoldRequest
from absa_cli.models.pretrained.categories import Categories, load_categories
from absa_cli.models.pretrained.categorizing import LEAST_CHANCE
from absa_cli.models.pretrained.evidence import Evidence
from absa_cli.models.pretrained.likeness import Likeness
from absa_cli.models.pretrained.reading import read_plain
from absa_cli.models.pretrained.tagging import sentences_of

Example = tuple[np.ndarray, np.ndarray, float]  # evidence, which categories are right, weight


@dataclass(frozen=True)
class Trial:
    name: str
    categories: Categories
    texts: list[str]
    gold: pd.DataFrame  # its `aspect` is one of the categories, or empty
    weight: float


def trials(part: str) -> Iterator[Trial]:
    for name, given in read_yaml(Path(__file__).with_suffix(".yaml")).items():
        rows = pd.concat([_rows(block, part)[: given["sentences"]] for block in given["data"]])
        gold, lists = gold_opinions(rows), given["categories"]
        covering = {
            own: next((n for n, (_, pattern) in lists.items() if re.search(pattern, own)), "")
            for own in set(gold["category"])
        }
        categories = load_categories({n: words for n, (words, _) in lists.items()})
        gold = gold.assign(aspect=gold["category"].map(covering))
        yield Trial(name, categories, rows["text"].tolist(), gold, given["weight"])


def _rows(block: dict[str, Any], part: str) -> pd.DataFrame:
    fields = ("category", "sentiment") if "semeval14" in block["name"] else ()
    rows = load_corpus(Dataset(**block), GoldRequest("ignored", terms=True, fields=fields)).rows
    return rows[rows["part"] == part].sample(frac=1, random_state=0)


def fit() -> None:
    of_terms, sentences = list[Example](), []
    for trial in trials("train"):
        likeness, names, size = Likeness(trial.categories), list(trial.categories), len(trial.texts)
        found = by_row(read_plain(trial.texts, None).opinions, size)
        for text, gold, own in zip(trial.texts, by_row(trial.gold, size), found, strict=True):
            if sentences_of(text) != [(0, len(text))]:
                continue
            evidence = Evidence(text, likeness)
            for place in sorted({(o["start"], o["end"]) for o in gold if o["start"] >= 0}):
                right = [o["aspect"] for o in gold if (o["start"], o["end"]) == place]
                of_terms.append((evidence.of_term(*place), np.isin(names, right), trial.weight))
            terms = [evidence.of_term(o["start"], o["end"]) for o in own if o["start"] >= 0]
            whole = evidence.of_sentence(bool(terms), len(own) > len(terms))
            right = np.isin(names, [o["aspect"] for o in gold])
            sentences.append((terms, whole, right, trial.weight))
    term_weights, of_hints = _logistic(of_terms), list[Example]()
    for terms, whole, right, weight in sentences:
        chances = [expit(term @ term_weights) for term in terms]
        taken = [each.argmax() for each in chances if each.max() >= LEAST_CHANCE]
        of_hints.append((np.delete(whole, taken, axis=0), np.delete(right, taken), weight))
    print(f"_TERM_WEIGHTS = np.array({term_weights.tolist()})")
    print(f"_HINT_WEIGHTS = np.array({_logistic(of_hints).tolist()})")


def _logistic(examples: list[Example]) -> np.ndarray:
    evidence, right, weights = zip(*examples, strict=True)
    model = LogisticRegression(max_iter=500).fit(
        np.vstack(evidence)[:, :-1], np.hstack(right), np.repeat(weights, list(map(len, right)))
    )
    return np.r_[model.coef_[0], model.intercept_].round(1)


if __name__ == "__main__":
    fit()
