"""SAM (Bagheri, 2019)."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from absa_cli.config.schema import TextSettings
from absa_cli.models.topics import findings
from absa_cli.models.topics.base import TopicModel, numbered, unit_sums
from absa_cli.models.topics.chains import Chain, PhraseChain
from absa_cli.models.topics.inference import Inferred, Units, with_one_aspect
from absa_cli.models.topics.phrase_state import (
    ASPECT,
    HEAD,
    NOTHING,
    OPENING,
    TAIL,
    TOPIC,
    pair_keys,
    statuses,
)
from absa_cli.models.topics.sampling import Pair, Weight, both
from absa_cli.models.topics.state import by_topic
from absa_cli.representations.sentences import Documents
from absa_cli.support.arrays import Array
from absa_cli.support.components import option
from absa_cli.support.errors import AbsaError
from absa_cli.support.ragged import owners
from absa_cli.support.resources import Resource


class Sam(TopicModel):
    """Label-free sentiment-aspect model: each phrase draws a sentiment and an aspect."""

    status: Literal["patterns", "sampled"] = option(
        "patterns", "What joins words into phrases: part-of-speech patterns, or the sampler."
    )
    aspect_per: Literal["phrase", "sentence"] = option(
        "phrase", "`sentence` gives all the phrases of a sentence one aspect."
    )
    sentiment_per: Literal["phrase", "sentence"] | None = option(
        None,
        "What draws a sentiment: by default, whatever draws an aspect. "
        "The paper's prose has `phrase` with `aspect_per: sentence`.",
    )
    delta: Weight | Pair = option(0.01, "Prior on a phrase's next word, or [negative, positive].")
    tau: Weight | Pair = option(0.1, "Prior on a word's status, or [apart, joined].")
    vote: Literal["sentences", "phrases"] = option(
        "sentences", "What labels a text: most of its sentences, or its own sentiment distribution."
    )

    @property
    def default_representation(self) -> dict[str, Any]:
        return {"name": "sentences", "phrases": self.status == "patterns"}

    def _sharing(self) -> int:
        """What the phrases of a sentence have in common."""
        if self.aspect_per == "sentence":
            return ASPECT if self.sentiment_per == "phrase" else TOPIC
        if self.sentiment_per == "sentence":
            raise AbsaError(
                "model.sentiment_per: a sentence with one sentiment also has one aspect",
                "Set `model.aspect_per: sentence`.",
            )
        return NOTHING

    def resources(self, settings: TextSettings) -> list[Resource]:
        self._sharing()
        return super().resources(settings)

    def first_chain(self, X: Documents) -> Chain:
        self.joining_ = np.zeros(0, np.int64)
        return super().first_chain(X)

    def _joined(self, documents: Documents) -> Array:
        """Whether each token continues a phrase. If sampled: its pair was mostly joined."""
        if self.status == "sampled":
            words = documents.sentences.ids
            joins = np.isin(pair_keys(words, np.arange(len(words))), self.joining_)
            return joins & ~numbered(documents).openings()
        if documents.joined is None:
            raise AbsaError(
                "`status: patterns` needs part-of-speech patterns",
                "Leave `representation.phrases` out, or set `model.status: sampled`.",
            )
        return documents.joined

    def unit_openings(self, documents: Documents) -> Array:
        if self._sharing() == TOPIC:
            return numbered(documents).openings()
        return ~self._joined(documents)

    def new_chain(self, documents: Documents, topics: Array, seed: int) -> Chain:
        text = numbered(documents)
        if self._sharing() == ASPECT:
            topics = (topics[text.sentences[:-1]] & ~1)[owners(text.sentences)] + topics % 2
        return PhraseChain(
            text,
            self.priors(),
            topics,
            seed,
            joined=self._joined(documents),
            tau=both(self.tau),
            delta=self.word_prior(self.delta),
            sampled=self.status == "sampled",
            sharing=self._sharing(),
        )

    def counts_of(self, chain: Chain) -> dict[str, Any]:
        assert isinstance(chain, PhraseChain)
        state, phrases, size = chain.state, chain.phrases, 2 * self.aspects
        tails = np.flatnonzero(phrases.status == TAIL)
        pairs = np.ones(len(tails)), (phrases.pairs[tails], state.topics[tails])
        return super().counts_of(chain) | {
            "heads_after": phrases.status_counts[:, HEAD, :size].astype(np.float32),
            "tails_after": phrases.status_counts[:, TAIL, :size].astype(np.float32),
            "pairs": sparse.csr_matrix(pairs, shape=(len(phrases.slots_used), size)),
        }

    def keep_estimates(self, means: dict[str, Any], chain: Chain) -> None:
        """Only the pairs that were ever joined are kept."""
        assert isinstance(chain, PhraseChain)
        tokens = np.flatnonzero(chain.may_join)
        pairs, keys = chain.phrases.pairs[tokens], np.zeros(means["pairs"].shape[0], np.int64)
        keys[pairs] = pair_keys(chain.state.words, tokens)
        joined = np.asarray(means["pairs"].sum(axis=1)).ravel()
        self.counts_, self.pairs_ = means | {"pairs": means["pairs"][joined > 0]}, keys[joined > 0]
        if self.status == "sampled":
            self.joining_ = keys[2 * joined > np.bincount(pairs, minlength=len(keys))]
        starts = np.flatnonzero(chain.phrases.status != TAIL)
        topics = chain.state.topics[starts[:-1]]
        counts, phrases = findings.phrase_counts(
            chain.state.words, starts, topics, 2 * self.aspects
        )
        self.top_ = findings.top_entries(findings.shares(counts), phrases)

    def units(self, parts: Iterator[Documents]) -> Iterator[Units]:
        size, tau, delta = len(self.terms_), both(self.tau), self.word_prior(self.delta)
        heads, tails = (self.counts_[name].toarray() for name in ("heads_after", "tails_after"))
        whole = heads + tails + tau.sum()
        delta = by_topic(delta, 2 * self.aspects)
        # Each token adds a row of `own` for its word, and one of `links` for the next status.
        own = np.log(np.vstack([self.phi(), delta]), dtype=np.float32)
        onward = [(heads + tau[HEAD]) / whole, (tails + tau[TAIL]) / whole]
        onward[TAIL] /= tails + delta.sum(axis=0)
        links = np.log(np.vstack(onward), dtype=np.float32)
        # A pair that was seen in a topic adds log(count + delta) - log(delta) to that.
        gains = self.counts_["pairs"].copy()
        second_words = self.pairs_[owners(gains.indptr)] & 0xFFFFFFFF
        gains.data = np.log1p(gains.data / delta[second_words, gains.indices]).astype(np.float32)
        known = pd.Index(self.pairs_)
        for part in parts:
            words, joined, opens = part.sentences.ids, self._joined(part), self.unit_openings(part)
            following = statuses(joined, part.sentences.offsets)[1:].astype(np.int64)
            pairs = known.get_indexer(pair_keys(words, np.arange(len(words))))
            logs = unit_sums(opens, words + size * joined, own)
            logs += unit_sums(
                opens, np.where(following == OPENING, -1, words + size * following), links
            )
            logs += unit_sums(opens, np.where(joined, pairs, -1), gains).toarray()
            units = Units(part, opens, logs)
            yield with_one_aspect(units) if self._sharing() == ASPECT else units

    def positive_share(self, inferred: Inferred) -> Array:
        """A tied sentence is positive. A tied text is negative, the first of `classes_`."""
        if self.vote == "phrases":
            return super().positive_share(inferred)
        positive = inferred.positive_sentences()
        sentences = inferred.sentence_counts
        return np.where(sentences > 0, positive / sentences.clip(min=1), 0.5)
