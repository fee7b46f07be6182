"""The sampler and inference of `jst_plus` and `sam_plus`.

Topics 0 and 1 hold the words of negative and of positive opinions, and the others are aspects,
which have no sentiment. A unit's *role* is to be negative, positive or about an aspect.
docs/sam.md gives the joint distribution.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from absa_cli.models.topics.inference import MAX_PASSES, TOLERANCE
from absa_cli.models.topics.lanes import inlined, kernel
from absa_cli.models.topics.state import log_rising, tally
from absa_cli.support.arrays import Array
from absa_cli.support.ragged import owners

SIDES = 2  # the opinion topics; also the place of the aspects' role
MIN_PASSES = 5  # of inference, so that the aspects settle too
_RESCALE = 1e3  # about 1 / P(word), so that a phrase's product stays within single precision


class RoleUnits(NamedTuple):
    """Texts as units, with all that is known of them beforehand."""

    words: Array  # tokens
    units: Array  # offsets into tokens
    texts: Array  # offsets into units
    roles: Array  # units x (negative, positive, aspect): the prior weight of each role
    priors: Array  # texts x topics: pi's prior, then theta's


class RoleCounts(NamedTuple):
    topics: Array  # units
    word_counts: Array  # words x topics
    topic_sizes: Array  # topics: its column sums
    text_counts: Array  # texts x topics: units
    beta: Array  # topics


class RoleChain:
    """A Gibbs sampler. `topics` has each unit's first topic, and `beta` each topic's prior."""

    def __init__(
        self, text: RoleUnits, topics: Array, beta: Array, terms: int, random: np.random.Generator
    ) -> None:
        self.text, self.random = text, random
        word_counts = tally(text.words, topics[owners(text.units)], (terms, len(beta)))
        self.counts = RoleCounts(
            topics.astype(np.uint16),
            word_counts,
            word_counts.sum(axis=0, dtype=np.int32),
            tally(owners(text.texts), topics, text.priors.shape),
            beta.astype(np.float32),
        )

    def sweep(self) -> None:
        uniforms = self.random.random(len(self.counts.topics), np.float32)
        _sweep(self.text, self.counts, uniforms, np.zeros_like(self.counts.beta))

    def log_joint(self) -> float:
        """log P(words, topics), with pi, theta and phi integrated out."""
        text, counts = self.text, self.counts
        roles = text.roles[np.arange(len(text.roles)), np.minimum(counts.topics, SIDES)]
        return (
            float(np.log(roles, dtype=float).sum())
            + log_rising(counts.text_counts, text.priors)
            - log_rising(_by_kind(counts.text_counts), _by_kind(text.priors))
            + log_rising(counts.word_counts, counts.beta)
            - log_rising(counts.topic_sizes, counts.beta * len(counts.word_counts))
        )


def _by_kind(table: Array) -> Array:
    """The sums over the opinion topics, and over the aspects."""
    return np.add.reduceat(table, [0, SIDES], axis=1)


@inlined
def _apply_text(weights: Array, counts: Array, prior: Array, roles: Array, whole: float) -> float:
    """Multiply `weights` by the roles' weights and by pi or theta, and return their sum.

    `counts` are the text's without the unit, and `whole` is the sum of them and of `prior`.
    """
    opinions = np.float32(counts[0] + counts[1]) + prior[0] + prior[1]
    # The floor only guards against rounding.
    of_aspects = roles[SIDES] / np.float32(max(whole - opinions, prior[SIDES] / 2))
    for topic in range(len(weights)):
        share = np.float32(counts[topic]) + prior[topic]
        weights[topic] *= share * (roles[topic] / opinions if topic < SIDES else of_aspects)
    even = odd = np.float32(0)  # two running sums halve the wait for each addition
    for topic in range(1, len(weights), 2):
        even, odd = even + weights[topic - 1], odd + weights[topic]
    return even + odd + weights[-1] * np.float32(len(weights) & 1)


@inlined
def _count(t: RoleUnits, c: RoleCounts, text: int, unit: int, change: int) -> None:
    topic = c.topics[unit]
    c.text_counts[text, topic] += change
    for token in range(t.units[unit], t.units[unit + 1]):
        c.word_counts[t.words[token], topic] += change
        c.topic_sizes[topic] += change


@kernel
def _sweep(t: RoleUnits, c: RoleCounts, uniforms: Array, weights: Array) -> None:
    terms = np.float32(len(c.word_counts))
    for text in range(len(t.texts) - 1):
        prior, counts = t.priors[text], c.text_counts[text]
        whole = t.texts[text + 1] - t.texts[text] - 1 + np.float64(prior.sum())
        for unit in range(t.texts[text], t.texts[text + 1]):
            _count(t, c, text, unit, -1)
            first = t.units[unit]
            for token in range(first, t.units[unit + 1]):
                row, repeats = c.word_counts[t.words[token]], np.float32(0)
                for earlier in range(first, token):
                    repeats += np.float32(t.words[earlier] == t.words[token])
                drawn = np.float32(token - first)
                for topic in range(len(weights)):
                    phi = np.float32(row[topic]) + repeats + c.beta[topic]
                    phi /= np.float32(c.topic_sizes[topic]) + drawn + terms * c.beta[topic]
                    weights[topic] = (
                        phi * (weights[topic] if drawn else np.float32(1)) * np.float32(_RESCALE)
                    )
            rest = uniforms[unit] * _apply_text(weights, counts, prior, t.roles[unit], whole)
            for topic in range(len(weights)):  # if rounding leaves no topic, the old one is kept
                rest -= weights[topic]
                if rest < 0:
                    c.topics[unit] = topic
                    break
            _count(t, c, text, unit, 1)


def infer_shares(text: RoleUnits, logs: Array) -> Array:
    """Units x topics: each unit's distribution, given its log likelihood in each topic."""
    likelihoods = np.exp((logs - logs.max(axis=1, keepdims=True)).clip(min=-40))
    shares, (counts, weights) = np.zeros_like(likelihoods), np.zeros((2, logs.shape[1]), np.float32)
    _settle(text, likelihoods, shares, counts, weights)
    return shares


@kernel
def _settle(t: RoleUnits, likelihoods: Array, shares: Array, counts: Array, weights: Array) -> None:
    """Mean-field updates (CVB0), as in inference.py."""
    for text in range(len(t.texts) - 1):
        first, last, prior = t.texts[text], t.texts[text + 1], t.priors[text]
        counts.fill(0)
        for done in range(MAX_PASSES):
            moved, prior_sum = np.float32(0), np.float64(prior.sum())
            for unit in range(first, last):
                own, whole = shares[unit], prior_sum + (last - 1 if done else unit) - first
                for topic in range(len(counts)):
                    counts[topic] = max(counts[topic] - own[topic], np.float32(0))
                    weights[topic] = likelihoods[unit, topic]
                scale = np.float32(1) / _apply_text(weights, counts, prior, t.roles[unit], whole)
                # Only the change in the opinions is watched, since they decide the label.
                moved += abs(weights[0] * scale - own[0]) + abs(weights[1] * scale - own[1])
                for topic in range(len(counts)):
                    own[topic] = weights[topic] * scale
                    counts[topic] += own[topic]
            if done >= MIN_PASSES and moved <= TOLERANCE * (last - first):
                break
