"""Each model's Gibbs sampler, a Markov chain. It sees only word numbers, never text or options."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from absa_cli.models.topics.aspect_sweep import sweep_aspects
from absa_cli.models.topics.batch_sweep import Batch, make_batch, sweep_units
from absa_cli.models.topics.phrase_state import (
    ASPECT,
    NOTHING,
    OPENING,
    TAIL,
    TOPIC,
    log_phrases,
    make_phrases,
    statuses,
)
from absa_cli.models.topics.phrase_sweeps import sweep_statuses, sweep_whole_sentences
from absa_cli.models.topics.state import Priors, State, log_joint, make_state
from absa_cli.models.topics.sweeps import sweep_sentences
from absa_cli.support.arrays import Array
from absa_cli.support.ragged import owners


class Numbered(NamedTuple):
    words: Array
    sentences: Array  # offsets into words; no sentence is empty
    documents: Array  # offsets into sentences

    def openings(self) -> Array:
        """Whether each token is the first of its sentence."""
        first = np.zeros(len(self.words), dtype=bool)
        first[self.sentences[:-1]] = True
        return first

    def texts(self) -> Array:
        """Each token's text."""
        return owners(self.sentences[self.documents])


class Chain:
    """A sampler's state. `topics` has each token's first topic, the same throughout a unit."""

    state: State

    def __init__(self, text: Numbered, priors: Priors, topics: Array, seed: int) -> None:
        self.priors = priors
        roles = self._roles(text)
        self._opens_unit: Array = roles["opens_unit"]
        self.state = make_state(*text, priors, topics, **roles, seed=seed)

    def _roles(self, text: Numbered) -> dict[str, Any]:
        """Which tokens start a unit (`opens_unit`), and which are drawn from phi (`from_phi`)."""
        raise NotImplementedError

    def sweep(self) -> None:
        raise NotImplementedError

    def draws_sentiment(self) -> Array:
        """Whether each token draws a sentiment from pi."""
        return self._opens_unit

    def pi_counts(self) -> Array:
        """Texts x sentiments: how many were drawn from pi."""
        return self.state.sentiment_counts

    def log_joint(self) -> float:
        return log_joint(self.state, self.priors, self.pi_counts())


class TokenChain(Chain):
    def __init__(self, text: Numbered, priors: Priors, topics: Array, seed: int) -> None:
        super().__init__(text, priors, topics, seed)
        tokens = np.arange(len(topics))
        self.batch = make_batch(self.state, text.texts(), tokens, np.zeros_like(tokens))

    def _roles(self, text: Numbered) -> dict[str, Any]:
        return dict.fromkeys(("opens_unit", "from_phi"), np.ones(len(text.words), dtype=bool))

    def sweep(self) -> None:
        sweep_units(self.state, self.priors, None, self.batch)


class SentenceChain(Chain):
    def _roles(self, text: Numbered) -> dict[str, Any]:
        return {"opens_unit": text.openings(), "from_phi": np.ones(len(text.words), dtype=bool)}

    def sweep(self) -> None:
        sweep_sentences(self.state, self.priors)


class PhraseChain(Chain):
    """`joined` marks the tokens that continue a phrase. If `sampled`, that is only the start.

    `sharing` says what a sentence's phrases have in common: NOTHING, their ASPECT or their TOPIC.
    """

    def __init__(
        self,
        text: Numbered,
        priors: Priors,
        topics: Array,
        seed: int,
        *,
        joined: Array,
        tau: ArrayLike,
        delta: Array,
        sampled: bool,
        sharing: int,
    ) -> None:
        self.sampled, self.sharing = sampled, sharing
        self._status = status = statuses(joined, text.sentences)
        super().__init__(text, priors, topics, seed)
        self.may_join = status != OPENING if sampled else status == TAIL
        self.phrases = make_phrases(self.state, status, self.may_join, tau, delta)
        self.batch = self._batch(text) if sharing == NOTHING else None

    def _batch(self, text: Numbered) -> Batch:
        """Every token that starts a unit, or may come to. Phrases are grouped by their shape."""
        status, size = self._status, len(text.words)
        firsts = np.arange(size) if self.sampled else np.flatnonzero(status[:-1] != TAIL)
        lengths = np.diff(firsts, append=size)
        second = self.phrases.pairs[np.minimum(firsts + 1, size - 1)]
        recurs = (lengths > 1) & (np.diff(self.phrases.first_slot, append=0)[second] > 1)
        # A shape is a length, whether the first pair recurs, and whether the sentence ends there.
        kinds = 4 * lengths + 2 * recurs + (status[firsts + lengths] == OPENING)
        return make_batch(self.state, text.texts()[firsts], firsts, kinds)

    def _roles(self, text: Numbered) -> dict[str, Any]:
        heads = self._status[:-1] != TAIL
        return {
            "opens_unit": heads if self.sharing == NOTHING else text.openings(),
            "from_phi": heads,
        }

    def sweep(self) -> None:
        counts = self.state, self.priors, self.phrases
        if self.batch is not None:
            sweep_units(*counts, self.batch)
        elif self.sharing == ASPECT:
            sweep_aspects(*counts, np.zeros((2, self.state.topic_count), np.float32))
        else:
            sweep_whole_sentences(*counts)
        if self.sampled:
            sweep_statuses(*counts, self.sharing)

    def draws_sentiment(self) -> Array:
        return super().draws_sentiment() if self.sharing == TOPIC else self._status[:-1] != TAIL

    def pi_counts(self) -> Array:
        return self.phrases.head_sides if self.sharing == ASPECT else super().pi_counts()

    def log_joint(self) -> float:
        return super().log_joint() + log_phrases(self.state, self.phrases)
