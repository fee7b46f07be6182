"""What JST, ASUM and SAM share: priors, the start, the averaged estimates and inference."""

from __future__ import annotations

from collections.abc import Iterator
from hashlib import blake2b
from itertools import pairwise
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from scipy import sparse

from absa_cli.config.schema import TextSettings
from absa_cli.models.topics import findings
from absa_cli.models.topics.burstiness import burstiness
from absa_cli.models.topics.chains import Chain, Numbered
from absa_cli.models.topics.inference import Inferred, Units, batches, infer_topics, summed
from absa_cli.models.topics.sampling import Pair, SampledModel, Weight, both
from absa_cli.models.topics.state import SENTIMENTS, Priors, by_topic, make_priors
from absa_cli.representations.counts import count_ngrams
from absa_cli.representations.sentences import Documents
from absa_cli.support.arrays import Array
from absa_cli.support.components import option
from absa_cli.support.errors import AbsaError
from absa_cli.support.ragged import owners
from absa_cli.support.resources import Resource


class TopicModel(SampledModel):
    """Subclasses supply `unit_openings` and `new_chain`. state.py defines topics and units."""

    alpha: Weight | list[Weight] = option(1.0, "Prior on a text's aspects: one value, or one each.")
    beta: Weight | Pair = option(0.01, "Prior on a topic's words, or [negative, positive].")
    gamma: Weight | Pair = option(1.0, "Prior on a text's sentiments, or [negative, positive].")
    seed_weights: Pair = option(
        (0.95, 0.05), "Lambda: what scales a seed's prior under its own sentiment and the other."
    )
    start: Literal["texts", "random"] = option(
        "texts",
        "The first sentiment of words that aren't seeds: that of their text's seeds, or random.",
    )
    labels: Literal["inference", "chain"] = option(
        "inference",
        "`chain` labels the fitted texts by the sampler's own assignments, as the paper does. "
        "Other texts are always labelled by inference.",
    )
    max_burstiness: float | None = option(
        None,
        "Drop terms, seeds apart, that chance would spread over this many times as many texts. "
        "Such names and subjects pull the split away from sentiment, but many are aspects.",
        ge=1,
    )

    def unit_openings(self, documents: Documents) -> Array:
        """For each token of `documents`, whether it starts a unit and so draws a topic."""
        raise NotImplementedError

    def new_chain(self, documents: Documents, topics: Array, seed: int) -> Chain:
        """The Gibbs sampler over `documents`. `topics` has the first topic of each token."""
        raise NotImplementedError

    def resources(self, settings: TextSettings) -> list[Resource]:
        self._alpha()
        return super().resources(settings)

    def fit(self, X: Documents, y: Any = None) -> Self:
        chain, samples = self.first_chain(X), len(self.sampled_sweeps())
        totals: dict[str, Any] = {}
        assigned: Any = 0
        for _ in self.run(chain):
            totals = {k: totals.get(k, 0) + v for k, v in self.counts_of(chain).items()}
            if self.labels == "chain":
                assigned += self._assignments(chain)
        means = {k: sparse.csr_matrix(v, dtype=np.float32) / samples for k, v in totals.items()}
        self.keep_estimates(means, chain)
        if self.labels == "chain":
            self._keep_chain_labels(assigned / samples)
        return self

    def _assignments(self, chain: Chain) -> Any:
        """Tokens x topics, sparse: 1 for the token's topic, if it drew one."""
        tokens = np.flatnonzero(chain.draws_sentiment())
        entries = np.ones(len(tokens), np.float32), (tokens, chain.state.topics[tokens])
        return sparse.csr_matrix(entries, shape=(len(chain.state.words), 2 * self.aspects))

    def _keep_chain_labels(self, assigned: Any) -> None:
        """Keep the labels by each text's hash, so that its batch can't change a prediction.

        Texts with the same terms therefore all get the first one's label.
        """
        self.text_hashes_, first = np.unique(hashes_of(self._texts), return_index=True)
        every = np.ones(assigned.shape[0], dtype=bool)
        self.chain_labels_ = dict(vars(summed(self._texts, every, assigned)[first]))

    def first_chain(self, X: Documents) -> Chain:
        """Choose the terms, and start a chain over them."""
        self.find_seeds(X)
        self.terms_ = X.sentences.vocabulary.to_numpy()
        if self.max_burstiness:
            even = burstiness(count_ngrams(X.texts)) <= self.max_burstiness
            kept = even | (self.polarities_ != 0)
            self.terms_, self.polarities_ = self.terms_[kept], self.polarities_[kept]
        self._texts = documents = X.over(self.terms_)
        self.spellings_ = documents.commonest_spellings()
        random = np.random.default_rng(self.random_state)
        topics = self._first_topics(documents, random)
        return self.new_chain(documents, topics, int(random.integers(2**63)))

    def _first_topics(self, documents: Documents, random: np.random.Generator) -> Array:
        """Each token's first topic: a random aspect, under the sentiment of its unit's seeds."""
        opens = self.unit_openings(documents)
        unit, text = np.cumsum(opens) - 1, owners(documents.texts.offsets)
        signs = self.polarities_[documents.sentences.ids]
        leaning = np.bincount(unit, signs)
        if self.start == "texts":
            # Praise is commoner than blame even in bad reviews, so both sides get equal weight.
            rarity = 1 / np.bincount(signs + 1, minlength=3).clip(min=1)
            of_text = np.bincount(text, signs * rarity[signs + 1])[text[opens]]
            leaning = np.where(leaning == 0, of_text, leaning)
        positive = np.where(leaning == 0, random.integers(2, size=len(leaning)), leaning > 0)
        return (2 * random.integers(self.aspects, size=len(leaning)) + positive)[unit]

    def _alpha(self) -> Array:
        if np.ndim(self.alpha) and np.size(self.alpha) != self.aspects:
            raise AbsaError(
                f"model.alpha: {np.size(self.alpha)} values for {self.aspects} aspects",
                "Give one value, or one for each aspect.",
            )
        return np.broadcast_to(np.reshape(self.alpha, (-1, 1)), (self.aspects, 2))

    def word_prior(self, prior: float | Pair) -> Array:
        """Words x sentiments: `prior`, scaled for seed words by `seed_weights` (lambda)."""
        own, other = self.seed_weights
        return np.array([[own, other], [1, 1], [other, own]])[self.polarities_ + 1] * both(prior)

    def priors(self) -> Priors:
        return make_priors(self._alpha(), both(self.gamma), self.word_prior(self.beta))

    def counts_of(self, chain: Chain) -> dict[str, Any]:
        """The tables, with a column for each topic, that are averaged over samples."""
        return {"words": chain.state.word_counts[:, : 2 * self.aspects].astype(np.float32)}

    def keep_estimates(self, means: dict[str, Any], chain: Chain) -> None:
        self.counts_ = means
        drawn = means["words"].sign().multiply(self.phi())
        self.top_ = findings.top_entries(drawn, [(word,) for word in range(len(self.terms_))])

    def phi(self) -> Array:
        """Words x topics: the probability of each word in each topic."""
        prior = by_topic(self.word_prior(self.beta), 2 * self.aspects)
        weights = self.counts_["words"].toarray() + prior
        return weights / weights.sum(axis=0)

    def units(self, parts: Iterator[Documents]) -> Iterator[Units]:
        log_phi = np.log(self.phi()).astype(np.float32)
        for part in parts:
            opens = self.unit_openings(part)
            yield Units(part, opens, unit_sums(opens, part.sentences.ids, log_phi))

    def infer(self, X: Documents) -> Inferred:
        """The sentiments and aspects of texts and of their sentences, seen before or not."""
        documents = X.over(self.terms_)
        if self.labels == "inference":
            return self._inferred(documents)
        places = pd.Index(self.text_hashes_).get_indexer(pd.Index(hashes_of(documents)))
        unseen, parts = np.flatnonzero(places < 0), [Inferred(**self.chain_labels_)]
        if len(unseen):
            places[unseen] = len(self.text_hashes_) + np.arange(len(unseen))
            parts.append(self._inferred(documents[unseen]))
        return Inferred.joined(parts)[places]

    def _inferred(self, documents: Documents) -> Inferred:
        priors = self.priors()
        parts = (documents[rows] for rows in batches(documents.texts.offsets))
        return Inferred.joined([infer_topics(units, priors) for units in self.units(parts)])

    def positive_share(self, inferred: Inferred) -> Array:
        """Pi: the text's own distribution over sentiments."""
        weights = inferred.text_topics.sum(axis=1, dtype=float) + both(self.gamma)
        return weights[:, 1] / weights.sum(axis=1)

    def class_scores(self, X: Documents) -> Array:
        positive = self.positive_share(self.infer(X))
        return np.column_stack([1 - positive, positive])

    def artifacts(self, X: Any) -> dict[str, pd.DataFrame]:
        """Tables that describe the training texts, not `X`."""
        inferred = self.infer(self._texts)
        sizes, topics = inferred.text_topics.sum(axis=0, dtype=float), np.arange(2 * self.aspects)
        facts = {
            "sentiment": np.take(SENTIMENTS, topics % 2),
            "aspect": topics // 2 + 1,
            "share": sizes.ravel() / sizes.sum(),
        }
        return self.tables(pd.DataFrame(facts), inferred)

    def reasons(self, X: Documents, names: list[str] | None = None) -> pd.DataFrame:
        return findings.reasons(self.infer(X), self.top_, self.spellings_)


def numbered(documents: Documents) -> Numbered:
    return Numbered(documents.sentences.ids, documents.sentences.offsets, documents.offsets)


def hashes_of(documents: Documents) -> Array:
    """For each text, a 64-bit hash of its sentences of terms."""
    marked = 2 * documents.sentences.ids.astype("<i8") + numbered(documents).openings()
    texts = (marked[first:last].tobytes() for first, last in pairwise(documents.texts.offsets))
    return np.frombuffer(b"".join(blake2b(text, digest_size=8).digest() for text in texts), "<i8")


def unit_sums(opens: Array, rows: Array, table: Any) -> Any:
    """For each unit, the sum of the `rows` of `table` that its tokens name; -1 names none."""
    tokens = np.flatnonzero(rows >= 0)
    entries = np.ones(len(tokens), np.float32), ((np.cumsum(opens) - 1)[tokens], rows[tokens])
    return sparse.csr_matrix(entries, shape=(int(opens.sum()), table.shape[0])) @ table
