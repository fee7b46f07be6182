"""Telling a corpus's language from its function words."""

from __future__ import annotations

import numpy as np
import pandas as pd

from absa_cli.config.schema import TextSettings
from absa_cli.text.cleaning import is_word
from absa_cli.text.tokens import tokenize
from absa_cli.text.wordlists import function_words, word_key

LANGUAGES = [
    *("en", "ro", "fa", "es", "nl", "de", "fr", "it", "pt", "pl", "ru", "uk", "tr", "ar", "he"),
    *("sv", "da", "no", "fi", "cs", "hu", "el", "bg", "hr", "ca", "id", "hi", "zh", "ja", "ko"),
]
_TEXTS_TO_JUDGE = 500
_LEAST_SHARE = 0.1


def guess_language(texts: pd.Series) -> str | None:
    """The language whose stop list covers the most words, or None if none covers many."""
    tokens = tokenize(texts.iloc[:: max(1, len(texts) // _TEXTS_TO_JUDGE)], TextSettings())
    counts = np.bincount(tokens.ids, minlength=len(tokens.vocabulary))
    words = {w: int(n) for w, n in zip(tokens.vocabulary, counts, strict=True) if is_word(w)}

    def covered(language: str) -> int:
        known = function_words(TextSettings(language=language))
        return sum(count for word, count in words.items() if word_key(word, language) in known)

    best = max(LANGUAGES, key=covered)
    return best if covered(best) > _LEAST_SHARE * sum(words.values()) else None
