"""JST and SAM with aspects that carry no sentiment, so that subjects can't decide a label."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from absa_cli.models.topics import findings
from absa_cli.models.topics.base import unit_sums
from absa_cli.models.topics.burstiness import burstiness
from absa_cli.models.topics.inference import Inferred, batches, row_sums
from absa_cli.models.topics.phrase_state import pair_keys
from absa_cli.models.topics.places import nearness_to_an_end
from absa_cli.models.topics.role_sweep import SIDES, RoleChain, RoleUnits, infer_shares
from absa_cli.models.topics.sampling import Pair, SampledModel, Weight, both
from absa_cli.models.topics.state import SENTIMENTS
from absa_cli.representations.counts import count_ngrams
from absa_cli.representations.sentences import Documents
from absa_cli.support.arrays import Array
from absa_cli.support.components import option
from absa_cli.support.errors import AbsaError
from absa_cli.support.ragged import keep_items, owners

# Chosen on blitzer_dvd and blitzer_books, like the options' defaults. A term's chance of being an
# opinion falls from OPINION_CHANCE towards 0 as its burstiness passes SUBJECT_BURSTINESS.
OPINION_CHANCE, SUBJECT_BURSTINESS, BURSTINESS_SCALE = 0.7, 1.3, 0.1
REPEATED = 0.3  # scales that chance once the text has used the term, since it repeats its subjects
VOTE_IN_MIDDLE, VOTE_AT_ENDS = 0.5, 3.0  # what scales a seed's vote, by its place in the text


class JstPlus(SampledModel):
    """Label-free: each word is a negative or positive opinion, or belongs to a neutral aspect."""

    aspects: int = option(10, "Aspects, which both sentiments share.", ge=1, le=1000)
    sweeps: int = option(100, "Passes of the sampler over the texts.", ge=1)
    alpha: float = option(0.3, "Prior on a text's aspects.", ge=0.01, le=1e4)
    beta: Weight = option(0.05, "Prior on an aspect's words.")
    opinion_beta: Weight = option(0.2, "Prior on a sentiment's words.")
    gamma: Weight | Pair = option(1.0, "Prior on a text's sentiments, or [negative, positive].")
    seed_votes: Pair = option(
        (2.6, 0.75),
        "What each negative and each positive seed in a text adds to its `gamma`. "
        "Praise is common even in bad reviews, so it counts for less.",
    )

    def unit_openings(self, documents: Documents) -> Array:
        """For each token of `documents`, whether it starts a unit and so draws a topic."""
        return np.ones(len(documents.sentences.ids), dtype=bool)

    def fit(self, X: Documents, y: Any = None) -> Self:
        chain = self.first_chain(X)
        total = sum(chain.counts.word_counts.astype(np.float32) for _ in self.run(chain))
        self.counts_ = sparse.csr_matrix(total) / len(self.sampled_sweeps())
        text, topics = chain.text, chain.counts.topics
        counts, phrases = findings.phrase_counts(text.words, text.units, topics, len(self._beta()))
        self.top_ = findings.top_entries(
            findings.shares(counts), phrases, findings.salience(counts)
        )
        return self

    def first_chain(self, X: Documents) -> RoleChain:
        """Learn which terms may be opinions, and start each opinion on the side of its text."""
        self.find_seeds(X)
        self._texts, self.terms_ = X, X.sentences.vocabulary.to_numpy()
        self.spellings_ = X.commonest_spellings()
        beyond = (burstiness(count_ngrams(X.texts)) - SUBJECT_BURSTINESS) / BURSTINESS_SCALE
        self.opinion_chances_ = OPINION_CHANCE * expit(-beyond)
        text, random = self._units(X), np.random.default_rng(self.random_state)
        size, sides = (
            len(text.roles),
            text.roles[:, :SIDES] * text.priors[owners(text.texts), :SIDES],
        )
        side = np.where(sides[:, 0] == sides[:, 1], random.integers(2, size=size), sides.argmax(1))
        aspect = SIDES + random.integers(self.aspects, size=size)
        topics = np.where(random.random(size) < text.roles[:, SIDES], aspect, side)
        return RoleChain(text, topics, self._beta(), len(self.terms_), random)

    def _beta(self) -> Array:
        return np.repeat([self.opinion_beta, self.beta], [SIDES, self.aspects])

    def _units(self, documents: Documents) -> RoleUnits:
        words, text = documents.sentences.ids, owners(documents.texts.offsets)
        opens, signs = self.unit_openings(documents), self.polarities_[words]
        firsts, is_new = np.flatnonzero(opens), np.zeros(len(words), dtype=bool)
        is_new[np.unique(text << 32 | words, return_index=True)[1]] = True
        chances = self.opinion_chances_[words] * np.where(is_new, 1, REPEATED)
        chance = np.maximum.reduceat(chances, firsts)
        roles = np.column_stack([chance, chance, 1 - chance])
        leaning = np.add.reduceat(signs, firsts)
        roles[leaning < 0], roles[leaning > 0] = np.eye(3)[:SIDES]
        nearness = nearness_to_an_end(documents.texts)
        votes = is_new * np.interp(nearness, [0, 1], [VOTE_IN_MIDDLE, VOTE_AT_ENDS])
        priors = np.full((len(documents), SIDES + self.aspects), self.alpha, np.float32)
        for side, sign in enumerate((-1, 1)):
            cast = np.bincount(text, votes * (signs == sign), len(documents))
            priors[:, side] = both(self.gamma)[side] + self.seed_votes[side] * cast
        return RoleUnits(
            words.astype(np.uint32),
            np.append(firsts, len(words)),
            keep_items(documents.texts.offsets, opens),
            roles.astype(np.float32),
            priors,
        )

    def _sums(self, X: Documents) -> tuple[Documents, Array, Array]:
        """The texts, each one's share of positive opinion, and sentences x topics of units."""
        weights = self.counts_.toarray() + self._beta()
        log_phi = np.log(weights / weights.sum(axis=0)).astype(np.float32)
        documents, by_text, by_sentence = X.over(self.terms_), [], []
        for rows in batches(documents.texts.offsets):
            part = documents[rows]
            text, opens = self._units(part), self.unit_openings(part)
            shares = infer_shares(text, unit_sums(opens, part.sentences.ids, log_phi))
            by_text.append(row_sums(shares[:, :SIDES], text.texts) + text.priors[:, :SIDES])
            by_sentence.append(row_sums(shares, keep_items(part.sentences.offsets, opens)))
        sides = np.concatenate(by_text, dtype=float)
        return documents, sides[:, 1] / sides.sum(axis=1), np.concatenate(by_sentence)

    def class_scores(self, X: Documents) -> Array:
        _, positive, _ = self._sums(X)
        return np.column_stack([1 - positive, positive])

    def artifacts(self, X: Any) -> dict[str, pd.DataFrame]:
        """Tables that describe the training texts, not `X`."""
        texts, positive, sums = self._sums(self._texts)
        inferred = _by_sentiment(texts, positive, sums)
        by_side = inferred.text_topics.sum(axis=0, dtype=float)
        topics = pd.DataFrame(
            {
                "sentiment": [*SENTIMENTS, *["neutral"] * self.aspects],
                "aspect": [0] * SIDES + [*range(1, self.aspects + 1)],
                "share": sums.sum(axis=0, dtype=float) / sums.sum(dtype=float),
                "positive": [0, 1, *by_side[:, 1] / by_side.sum(axis=1).clip(min=1e-9)],
            }
        )
        return self.tables(topics, inferred)

    def reasons(self, X: Documents, names: list[str] | None = None) -> pd.DataFrame:
        top = [words for words in self.top_[SIDES:] for _ in SENTIMENTS]
        return findings.reasons(_by_sentiment(*self._sums(X)), top, self.spellings_)


class SamPlus(JstPlus):
    """Label-free: each phrase is a negative or positive opinion, or belongs to a neutral aspect."""

    min_pairs: int = option(
        3, "How often a part-of-speech pattern must join two words for them to form a phrase.", ge=1
    )

    @property
    def default_representation(self) -> dict[str, Any]:
        return {"name": "sentences", "phrases": True}

    def first_chain(self, X: Documents) -> RoleChain:
        tails = np.flatnonzero(_patterns(X))
        pairs, counts = np.unique(pair_keys(X.sentences.ids, tails), return_counts=True)
        self.joining_ = pairs[counts >= self.min_pairs]
        return super().first_chain(X)

    def unit_openings(self, documents: Documents) -> Array:
        words = documents.sentences.ids
        recurs = np.isin(pair_keys(words, np.arange(len(words))), self.joining_)
        return ~(_patterns(documents) & recurs)


def _patterns(documents: Documents) -> Array:
    if documents.joined is None:
        raise AbsaError(
            "`sam_plus` needs part-of-speech patterns",
            "Leave `representation.phrases` out, or use `jst_plus`, which needs no tagger.",
        )
    return documents.joined


def _by_sentiment(documents: Documents, positive: Array, sums: Array) -> Inferred:
    """Give each sentence's aspects the sentiment of its opinions, and of its text's as one more."""
    leaning = (sums[:, 1] + positive[owners(documents.offsets)]) / (sums[:, :SIDES].sum(axis=1) + 1)
    aspects, is_positive = sums[:, SIDES:], leaning[:, None] >= 0.5
    sides = [row_sums(aspects * own, documents.offsets) for own in (~is_positive, is_positive)]
    # A sentence of seeds alone has no aspect of its own, and takes its text's largest.
    largest = (sides[0] + sides[1]).argmax(axis=1)[owners(documents.offsets)]
    chosen = np.where(aspects.any(axis=1), aspects.argmax(axis=1), largest)
    return Inferred(np.stack(sides, axis=2), np.diff(documents.offsets), leaning, chosen)
