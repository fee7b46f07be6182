"""SAM with one aspect for each sentence, and a sentiment for each of its phrases.

A sentence's first phrase draws the aspect from theta, and the later ones inherit it. So the
state's `document_counts` are of sentences, and pi's counts are the phrases' `head_sides`.
"""

from __future__ import annotations

import numpy as np

from absa_cli.models.topics.lanes import inlined, kernel
from absa_cli.models.topics.phrase_state import HEAD, OPENING, TAIL, Phrases
from absa_cli.models.topics.phrase_sweeps import (
    count_token,
    pair_count,
    prefetch_counts,
    weigh_tokens,
)
from absa_cli.models.topics.state import Priors, State
from absa_cli.models.topics.sweeps import count_unit, draw_from_product, fill_uniform
from absa_cli.support.arrays import Array


@inlined
def _move_aspect(
    s: State, p: Priors, f: Phrases, document: int, first: int, last: int, kept: Array
) -> None:
    """Draw the sentence's aspect. `kept` is scratch: (mantissas, exponents) x topics."""
    old = s.topics[first]
    count_unit(s, document, old, -1)
    for token in range(first, last):
        prefetch_counts(s, f, token)
        count_token(s, f, token, s.topics[token], -1)
    # The two sentiments share no count, so an aspect's weight is the product of theirs.
    weigh_tokens(s, p, f, first, last, 1 - (old & 1))
    for topic in range(s.topic_count):
        kept[0, topic], kept[1, topic] = s.mantissas[topic], s.exponents[topic]
    weigh_tokens(s, p, f, first, last, old & 1)
    for own in range(old & 1, s.topic_count, 2):
        s.mantissas[own] *= kept[0, own ^ 1]
        s.exponents[own] += kept[1, own ^ 1]
        s.mantissas[own ^ 1] = s.exponents[own ^ 1] = 0
    new = draw_from_product(s, p, document, old)
    count_unit(s, document, new, 1)
    for token in range(first, last):
        s.topics[token] = new - (new & 1) + (s.topics[token] & 1)
        count_token(s, f, token, s.topics[token], 1)


@inlined
def _token_weight(s: State, p: Priors, f: Phrases, token: int, topic: int) -> float:
    """The probability of the token's word and of the next token's status, given the counts."""
    word, following, side = s.words[token], f.status[token + 1], topic & 1
    if f.status[token] == TAIL:
        # The status of this very token is among the counts already.
        tails = f.status_counts[s.words[token - 1], TAIL, topic] - 1
        above = pair_count(f, f.pairs[token], topic) + np.float64(f.delta[word, side])
        below = tails + np.float64(f.delta_sum[side])
    else:
        above = s.word_counts[word, topic] + np.float64(p.beta[word, side])
        below = s.topic_sizes[topic] + np.float64(p.beta_sum[side])
    if following != OPENING:
        counts = f.status_counts[word]
        above *= counts[following, topic] + f.tau[following]
        below *= counts[HEAD, topic] + counts[TAIL, topic] + f.tau[HEAD] + f.tau[TAIL]
    return float(above / below)


@inlined
def _phrase_weight(s: State, p: Priors, f: Phrases, first: int, last: int, topic: int) -> float:
    """The probability of an uncounted phrase in that topic, with counts rising within it."""
    weight = _token_weight(s, p, f, first, topic)
    for token in range(first + 1, last):
        count_token(s, f, token - 1, topic, 1)
        weight *= _token_weight(s, p, f, token, topic)
    for token in range(first, last - 1):
        count_token(s, f, token, topic, -1)
    return weight


@inlined
def _move_sentiment(s: State, p: Priors, f: Phrases, document: int, first: int, last: int) -> None:
    old, opens = np.int64(s.topics[first]), f.status[first] == OPENING
    f.head_sides[document, old & 1] -= 1
    count_unit(s, document, old, -int(opens))
    for token in range(first, last):
        count_token(s, f, token, old, -1)
    stay = whole = 0.0
    for topic in (old ^ 1, old):
        side = topic & 1
        stay = _phrase_weight(s, p, f, first, last, topic)
        stay *= f.head_sides[document, side] + p.gamma[side]
        if opens:
            stay *= s.document_counts[document, topic] + p.alpha[topic]
            stay /= s.sentiment_counts[document, side] + p.alpha_sum[side]
        whole += stay
    fill_uniform(s, s.uniforms)
    new = old ^ (s.uniforms[0] * whole > stay)
    f.head_sides[document, new & 1] += 1
    count_unit(s, document, new, int(opens))
    for token in range(first, last):
        count_token(s, f, token, new, 1)
        s.topics[token] = new


@kernel
def sweep_aspects(s: State, p: Priors, f: Phrases, kept: Array) -> None:
    """Each sentence draws an aspect, and then each of its phrases a sentiment."""
    for document in range(len(s.documents) - 1):
        for sentence in range(s.documents[document], s.documents[document + 1]):
            first, end = s.sentences[sentence], s.sentences[sentence + 1]
            _move_aspect(s, p, f, document, first, end, kept)
            while first < end:
                last = first + 1
                while f.status[last] == TAIL:
                    last += 1
                _move_sentiment(s, p, f, document, first, last)
                first = last
