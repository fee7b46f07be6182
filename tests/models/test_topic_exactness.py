"""Each sampler against the posterior of a corpus small enough to enumerate.

The reference tells the generative story one draw at a time, with Pólya urns. It shares no code
and no formula with the samplers.
"""

import itertools
import math
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from absa_cli.models.topics.chains import Numbered, PhraseChain, SentenceChain, TokenChain
from absa_cli.models.topics.phrase_state import ASPECT, NOTHING, TOPIC
from absa_cli.models.topics.role_sweep import RoleChain, RoleUnits
from absa_cli.models.topics.state import make_priors
from absa_cli.support.ragged import offsets_of

GAMMA, TAU = [0.6, 1.3], [0.7, 0.4]
BETA = np.array([[0.5, 0.1], [0.2, 0.7], [0.3, 0.3]])
DELTA = np.array([[0.2, 0.6], [0.4, 0.1], [0.3, 0.5]])
SWEEPS, THINNING = 40_000, 4

# Model, documents of sentences, aspects, and the statuses if they are given. Words and pairs
# recur within a unit, so that counts must rise; nine aspects need a second vector.
CASES = {
    "jst": ("jst", [[[0, 1], [0]], [[1]]], 2, None),
    "jst, two vectors": ("jst", [[[0, 0]]], 9, None),
    "asum": ("asum", [[[0, 0, 1], [1, 2]], [[0], [1, 1, 1]]], 2, None),
    "asum, two vectors": ("asum", [[[0, 0, 1], [1, 0]]], 9, None),
    "sam, patterns": ("sam", [[[0, 1, 0, 1, 0, 2]], [[0, 1]]], 2, (0, 1, 1, 1, 0, 0, 0, 1)),
    "sam, patterns, two vectors": ("sam", [[[0, 0, 0, 0, 0]]], 9, (0, 1, 1, 0, 1)),
    "sam, sampled": ("sam", [[[0, 0, 0, 1]], [[0, 1]]], 1, None),
    "sam, sampled, two aspects": ("sam", [[[0, 1], [0, 1]]], 2, None),
    "sam by sentence, patterns": (
        "sam by sentence",
        [[[0, 1, 0, 1, 0], [0, 0]], [[0, 1]]],
        2,
        (0, 1, 0, 1, 0, 0, 0, 0, 1),
    ),
    "sam by sentence, sampled": ("sam by sentence", [[[0, 0, 0, 1], [0, 1]]], 2, None),
    "sam, one aspect, patterns": (
        "sam, one aspect",
        [[[0, 0, 0, 0, 1], [0, 1]]],
        2,
        (0, 1, 1, 0, 1, 0, 0),
    ),
    "sam, one aspect, two vectors": ("sam, one aspect", [[[0, 1, 0]]], 9, (0, 0, 0)),
    "sam, one aspect, sampled": ("sam, one aspect", [[[0, 0, 1]], [[0, 1]]], 2, None),
    # Here units share no text and no word, so they move in one batch.
    "jst, a batch": ("jst", [[[0]], [[1]], [[2, 0]]], 2, None),
    # A topic can empty during this batch, so it fails if the floor of the sizes is too high.
    "jst, a batch of all units": ("jst", [[[0]], [[1]], [[2]]], 1, None),
    "sam, a batch": ("sam", [[[0, 1, 0, 1]], [[2]], [[2, 1, 0]]], 2, (0, 1, 0, 1, 0, 0, 1, 1)),
}


def alpha_of(aspects):
    return np.linspace(0.3, 1.2, 2 * aspects).reshape(aspects, 2)


def tokens_of(documents):
    return [
        (number, word, position == 0)
        for number, sentences in enumerate(documents)
        for sentence in sentences
        for position, word in enumerate(sentence)
    ]


def urns():
    """A function that draws an outcome from a named urn, and returns its probability."""
    filled = {}

    def draw(urn, prior, outcome):
        balls = filled.setdefault(urn, list(prior))
        share = balls[outcome] / sum(balls)
        balls[outcome] += 1
        return share

    return draw


def joint(model, documents, aspects, topics, status):
    draw, probability, before = urns(), 1.0, None
    alpha = alpha_of(aspects)
    for (document, word, opens), topic, tail in zip(
        tokens_of(documents), topics, status, strict=True
    ):
        aspect, sentiment = divmod(topic, 2)
        if model.startswith("sam") and not opens:
            probability *= draw(("psi", *before), TAU, tail)
        if opens or model == "jst" or (model == "sam" and not tail):
            probability *= draw(("pi", document), GAMMA, sentiment)
            probability *= draw(("theta", document, sentiment), alpha[:, sentiment], aspect)
        elif model == "sam, one aspect" and not tail and aspect == before[0] // 2:
            probability *= draw(("pi", document), GAMMA, sentiment)
        elif topic != before[0]:
            return 0.0
        if tail:
            probability *= draw(("sigma", *before), DELTA[:, sentiment], word)
        else:
            probability *= draw(("phi", topic), BETA[:, sentiment], word)
        before = topic, word
    return probability


def joints(model, documents, aspects, given):
    opens = [first for _, _, first in tokens_of(documents)]
    free = [(0,) if first or "sam" not in model else (0, 1) for first in opens]
    found = {}
    for status in [given] if given else itertools.product(*free):
        draws = [
            first or model == "jst" or (model in ("sam", "sam, one aspect") and not tail)
            for first, tail in zip(opens, status, strict=True)
        ]
        for chosen in itertools.product(range(2 * aspects), repeat=sum(draws)):
            topics = tuple(chosen[unit - 1] for unit in itertools.accumulate(map(int, draws)))
            if probability := joint(model, documents, aspects, topics, status):
                found[topics, status] = probability
    return found


def chain_of(model, documents, aspects, given):
    words = np.array([word for _, word, _ in tokens_of(documents)])
    lengths = [len(sentence) for sentences in documents for sentence in sentences]
    text = Numbered(words, offsets_of(lengths), offsets_of(list(map(len, documents))))
    start = text, make_priors(alpha_of(aspects), GAMMA, BETA), np.zeros(len(words), int), 0
    if "sam" not in model:
        return {"jst": TokenChain, "asum": SentenceChain}[model](*start)
    return PhraseChain(
        *start,
        joined=np.array(given or [0] * len(words), dtype=bool),
        tau=TAU,
        delta=DELTA,
        sampled=given is None,
        sharing={"sam": NOTHING, "sam, one aspect": ASPECT, "sam by sentence": TOPIC}[model],
    )


def state_of(chain):
    topics = chain.state.topics.tolist()
    status = chain.phrases.status[:-1].tolist() if hasattr(chain, "phrases") else [0] * len(topics)
    return tuple(topics), tuple(int(each == 1) for each in status)


@pytest.mark.parametrize("case", CASES)
def test_long_run_frequencies_match_the_posterior(case):
    assert_frequencies_match(joints(*CASES[case]), chain_of(*CASES[case]), state_of)


def assert_frequencies_match(exact, chain, state_of):
    visits = Counter()
    for sweep in range(SWEEPS):
        chain.sweep()
        if sweep % THINNING == 0:
            visits[state_of(chain)] += 1
    assert set(visits) <= set(exact)
    expected = np.array(list(exact.values())) * visits.total() / sum(exact.values())
    observed = np.array([visits[state] for state in exact])
    common = expected >= 10
    misfit = ((observed - expected)[common] ** 2 / expected[common]).sum()
    assert expected[common].sum() > 0.7 * visits.total()
    # Samples of a chain aren't quite independent, which widens the statistic a little.
    assert misfit < 1.3 * stats.chi2.ppf(0.999, common.sum())


def test_the_sampler_with_neutral_aspects_matches_its_posterior():
    units = [(0, [0, 1, 0]), (0, [2]), (0, [0]), (1, [1, 2])]
    roles = np.array([[0.3, 0.3, 0.7], [0, 1, 0], [0.6, 0.6, 0.4], [0.5, 0.5, 0.5]], np.float32)
    priors = np.array([[0.6, 1.1, 0.3, 0.5, 0.4], [2.0, 0.6, 0.3, 0.5, 0.4]], np.float32)
    beta, exact = np.array([0.4, 0.4, 0.2, 0.2, 0.2]), {}
    for topics in itertools.product(range(5), repeat=len(units)):
        draw, probability = urns(), 1.0
        for (text, words), topic, weights in zip(units, topics, roles.tolist(), strict=True):
            probability *= weights[min(topic, 2)]
            if topic < 2:
                probability *= draw(("pi", text), priors[text, :2].tolist(), topic)
            else:
                probability *= draw(("theta", text), priors[text, 2:].tolist(), topic - 2)
            probability *= math.prod(draw(("phi", topic), [beta[topic]] * 3, w) for w in words)
        if probability:
            exact[topics] = probability
    words = np.array([0, 1, 0, 2, 0, 1, 2], np.uint32)
    text = RoleUnits(words, np.array([0, 3, 4, 5, 7]), np.array([0, 3, 4]), roles, priors)
    chain = RoleChain(text, np.ones(4, int), beta, 3, np.random.default_rng(0))
    assert_frequencies_match(exact, chain, lambda chain: tuple(chain.counts.topics.tolist()))
    expected = math.log(exact[tuple(chain.counts.topics.tolist())])
    assert chain.log_joint() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("case", CASES)
def test_the_reported_likelihood_is_the_joint(case):
    chain = chain_of(*CASES[case])
    for _ in range(30):
        chain.sweep()
        expected = math.log(joint(*CASES[case][:3], *state_of(chain)))
        assert chain.log_joint() == pytest.approx(expected, abs=1e-4)


def test_a_very_long_sentence_does_not_underflow():
    """Two topics each own half its words, so each is far behind the other on the way."""
    sentences = [[0] * 400, [1] * 400, [0] * 300 + [1] * 330]
    words = np.concatenate(sentences)
    text = Numbered(words, offsets_of(list(map(len, sentences))), np.array([0, 3]))
    priors = make_priors(np.ones((1, 2)), [1, 1], np.full((2, 2), 0.01))
    chain = SentenceChain(text, priors, np.repeat([0, 1, 0], [400, 400, 630]), 0)
    chain.state.documents[:] = [2, 3]  # move only the last sentence
    chain.sweep()
    assert chain.state.topics[-1] == 1
