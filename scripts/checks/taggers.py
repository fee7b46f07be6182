"""The treebank tagger, trained on a treebank's dev file and scored on its test file."""

import numpy as np
import pandas as pd

from absa_cli.text.spelling import without_diacritics
from absa_cli.text.treebank_tagging import PUBLIC_TREEBANKS, TrainedTagger, learn_tagger
from absa_cli.text.treebanks import read_treebank


def held_out_accuracy(language: str) -> dict[str, float]:
    """The test words lose their diacritics, as many reviews do."""
    train, test = (read_treebank(file.fetch()) for file in PUBLIC_TREEBANKS[language])
    tagger = TrainedTagger(**learn_tagger(train, language))
    right = [
        token.upos == tag
        for each in test
        for token, tag in zip(
            each, tagger.tags([without_diacritics(t.word) or t.word for t in each]), strict=True
        )
        if token.main
    ]
    return {"words": len(right), "accuracy": float(np.mean(right))}


def table() -> pd.DataFrame:
    return pd.DataFrame({"language": code, **held_out_accuracy(code)} for code in PUBLIC_TREEBANKS)
