"""An invented language whose aspects are known: each has its own nouns and adjectives."""

import numpy as np
import pandas as pd
import pytest

ASPECTS = {
    name: ([f"{name}{end}on" for end in "abcd"], [f"{name}{end}ik" for end in "abc"])
    for name in ("bat", "pric", "serv", "sun")
}


def sentence(random, aspect):
    nouns, adjectives = ASPECTS[aspect]
    first, second = random.choice(nouns, 2, replace=False, p=[0.55, 0.2, 0.15, 0.1])
    words = ["la", first, "e", random.choice(adjectives), "la", second, "."]
    return list(zip(words, ["DET", "NOUN", "AUX", "ADJ", "DET", "NOUN", "PUNCT"], strict=True))


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    """A config's `dataset`, `annotate` and `preprocess`, for 400 texts about one aspect each."""
    folder, random = tmp_path_factory.mktemp("planted"), np.random.default_rng(0)
    labels = random.choice(list(ASPECTS), 400, p=[0.4, 0.3, 0.2, 0.1])
    texts = [[sentence(random, label) for _ in range(2)] for label in labels]
    lines = [
        "".join(f"{n}\t{w}\t{w}\t{tag}" + "\t_" * 6 + "\n" for n, (w, tag) in enumerate(own[0], 1))
        for own in texts[:60]
    ]
    (folder / "bank.conllu").write_text("\n".join(lines))
    pd.DataFrame(
        {
            "text": [" ".join(word for each in own for word, _ in each) for own in texts],
            "label": labels,
            "shop": np.where(np.isin(labels, ["bat", "sun"]), "gadgets", "cafes"),
        }
    ).to_csv(folder / "texts.csv", index=False)
    return {
        "dataset": {"path": str(folder / "texts.csv"), "language": "zz", "group": "shop"},
        "annotate": {"treebank": str(folder / "bank.conllu")},
        "preprocess": {"stopword_list": ["la", "e"]},
        "representation": {"name": "lemma_vectors", "dimensions": 16, "epochs": 100},
    }


@pytest.fixture(scope="session")
def aspect_nouns():
    return {name: nouns for name, (nouns, _) in ASPECTS.items()}
