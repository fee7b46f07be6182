"""A fitted topic model's findings, as tables. Aspects are numbered from 1."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from absa_cli.models.topics.inference import Inferred
from absa_cli.models.topics.state import SENTIMENTS
from absa_cli.representations.sentences import Documents
from absa_cli.support.arrays import Array
from absa_cli.text.coherence import npmi

TOP = 20  # entries kept for each topic
TOP_PHRASES = 5  # of several words, kept whatever their rank
COHERENCE_WORDS = 10
NAMING_WORDS = 3

Top = list[list[tuple[int, tuple[int, ...], float]]]  # for each topic: rank, words, probability


def top_entries(probabilities: Any, entries: Sequence[tuple[int, ...]], ranking: Any = None) -> Top:
    """Each topic's likeliest words and phrases. `probabilities` is sparse, entries x topics.

    If there is a `ranking`, with the same shape, its values give the order.
    """
    columns, top = probabilities.tocsc(), []
    is_phrase = np.array([len(words) > 1 for words in entries])
    for topic in range(columns.shape[1]):
        column = columns[:, topic].sorted_indices()
        keys = column.data if ranking is None else ranking[:, topic].toarray()[column.indices, 0]
        order = np.argsort(-keys, kind="stable")
        rows, values = column.indices[order], column.data[order]
        shown = {
            *range(min(TOP, len(rows))),
            *np.flatnonzero(is_phrase[rows])[:TOP_PHRASES].tolist(),
        }
        top.append([(n + 1, entries[rows[n]], float(values[n])) for n in sorted(shown)])
    return top


def phrase_counts(
    words: Array, offsets: Array, topics: Array, topic_count: int
) -> tuple[Any, list[tuple[int, ...]]]:
    """Sparse counts, distinct phrases x topics, and those phrases. A word alone is one too.

    `offsets` says where each phrase starts in `words`, and `topics` has its topic.
    """
    tokens = words.tolist()
    spans = (tuple(tokens[start:end]) for start, end in pairwise(offsets.tolist()))
    drawn = Counter(zip(spans, topics.tolist(), strict=True))
    rows, phrases = pd.factorize(pd.Series([phrase for phrase, _ in drawn]))
    entries = list(drawn.values()), (rows, [topic for _, topic in drawn])
    return sparse.csc_matrix(entries, (len(phrases), topic_count), dtype=float), list(phrases)


def shares(counts: Any) -> Any:
    """Each entry's share of its topic."""
    return counts.multiply(1 / np.asarray(counts.sum(axis=0)).clip(min=1))


def salience(counts: Any) -> Any:
    """p log(p / q), with p an entry's share of its topic and q its share of all topics.

    Words that are common everywhere, such as "film" in film reviews, get a low value.
    """
    own, overall = shares(counts).tocoo(), np.asarray(counts.sum(axis=1)).ravel() / counts.sum()
    own.data = own.data * np.log(own.data / overall[own.row])
    return own.tocsc()


def _spelled(words: tuple[int, ...], spellings: Array) -> str:
    return " ".join(spellings[list(words)])


def topic_table(top: Top, spellings: Array, topics: pd.DataFrame, texts: Documents) -> pd.DataFrame:
    """A line for each top word or phrase, with its topic's line of `topics` and its coherence."""
    terms = texts.sentences.vocabulary
    leading = (dict.fromkeys(word for _, words, _ in entries for word in words) for entries in top)
    coherence = npmi([terms[list(words)[:COHERENCE_WORDS]] for words in leading], texts.texts)
    facts = topics.to_dict("records")
    lines = [
        {
            **facts[topic],
            "npmi": coherence[topic],
            "rank": rank,
            "words": _spelled(words, spellings),
            "probability": probability,
        }
        for topic, entries in enumerate(top)
        for rank, words, probability in entries
    ]
    return pd.DataFrame(lines).round(6)


def sentence_table(inferred: Inferred, texts: Documents) -> pd.DataFrame:
    """A line for each sentence that has a known word."""
    return pd.DataFrame(
        {
            "id": np.repeat(texts.ids, inferred.sentence_counts).astype(str),
            "start": texts.bounds[:, 0],
            "end": texts.bounds[:, 1],
            "sentiment": np.take(SENTIMENTS, inferred.sentence_sentiments()),
            "positive": inferred.sentence_positive.round(3),
            "aspect": inferred.sentence_aspects + 1,
        }
    )


def aspect_table(inferred: Inferred, texts: Documents) -> pd.DataFrame:
    """Each text's largest aspect under each sentiment, with its share of the text."""
    topics = inferred.text_topics
    shares = topics.max(axis=1) / topics.sum(axis=(1, 2)).clip(min=1e-9)[:, None]
    table = pd.DataFrame(
        {
            "id": np.repeat(texts.ids, 2).astype(str),
            "sentiment": np.tile(SENTIMENTS, len(topics)),
            "aspect": topics.argmax(axis=1).ravel() + 1,
            "share": shares.ravel().astype(float).round(3),
        }
    )
    return table[table["share"] > 0]


def reasons(inferred: Inferred, top: Top, spellings: Array) -> pd.DataFrame:
    """For each text and sentiment: how many sentences have it, and its main aspect's top words."""
    names = np.array(
        [
            ", ".join(_spelled(words, spellings) for _, words, _ in each[:NAMING_WORDS])
            for each in top
        ]
    )
    positive, columns = inferred.positive_sentences(), {}
    for side, sentences in enumerate([inferred.sentence_counts - positive, positive]):
        weights = inferred.text_topics[:, :, side]
        named = names[2 * weights.argmax(axis=1) + side]
        columns[f"{SENTIMENTS[side]}_sentences"] = sentences
        columns[f"{SENTIMENTS[side]}_aspect"] = np.where(weights.sum(axis=1) >= 0.5, named, "")
    return pd.DataFrame(columns)
