"""A linear classifier that teaches itself, starting from seed words or from SAM."""

from __future__ import annotations

from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from scipy import linalg, sparse
from sklearn.preprocessing import normalize

from absa_cli.models.topics.burstiness import burstiness
from absa_cli.models.topics.places import nearness_to_an_end
from absa_cli.models.topics.sam import Sam
from absa_cli.models.topics.seeds import SEEDS_HELP, SeededClassifier, Seeds
from absa_cli.representations.counts import Counts, count_ngrams, most_frequent
from absa_cli.representations.sentence_terms import NEGATED
from absa_cli.representations.sentences import Documents
from absa_cli.support.arrays import Array
from absa_cli.support.components import option
from absa_cli.support.errors import AbsaError
from absa_cli.support.ragged import owners
from absa_cli.text.tokens import Tokens

# Chosen on blitzer_dvd and blitzer_books.
MIN_TEXTS = 3
SEED_BOOST = 2.0
NEGATED_WORD = -0.3  # the polarity of a negated word that is no seed
SAM_BURSTINESS = 1.08
# Exact leave-one-out scores are cheap for this many texts. More are split into such groups.
GROUP_TEXTS = 4000


class SelfTraining(SeededClassifier):
    """Label-free: ridge regression, retrained on its own confident leave-one-out predictions."""

    score_kind = "score"

    start: Literal["lexicon", "sam"] = option(
        "lexicon", "What gives the first scores: counting the seeds, or `sam` fitted with them."
    )
    seeds: Seeds = option("opinion_lexicon", SEEDS_HELP)
    rounds: int = option(12, "Times that it is retrained; 0 gives the start alone.", ge=0)
    start_weight: float = option(
        0.25, "Weight of the first scores beside the model's. It stops a drift to topics.", ge=0
    )
    penalty: float = option(1.0, "Strength of the L2 penalty.", ge=1e-3)
    positive_share: float | None = option(
        None, "The share of positive texts, if you know it; else the start's.", gt=0, lt=1
    )

    @property
    def default_representation(self) -> dict[str, Any]:
        if self.start == "sam":
            return {"name": "sentences", "phrases": True}
        return {"name": "sentences", "stopwords": "keep", "stem": False, "min_texts": 1}

    def unused_options(self, rows: pd.DataFrame) -> dict[str, str]:
        return {} if self.rounds else dict.fromkeys(("start_weight", "penalty"), "`rounds` is 0")

    def fit(self, X: Documents, y: Any = None) -> Self:
        self.find_seeds(X)
        self.sam_ = self._fitted_sam(X) if self.start == "sam" else None
        first = self._first_scores(X)
        share = self.positive_share or np.mean(np.sign(first) + 1) / 2
        if not (0 < share < 1 and first.std()):
            raise AbsaError(
                "the start puts every text on one side, so there is nothing to learn from",
                "Give more texts, other `model.seeds`, or `model.positive_share`.",
            )
        self._choose_features(X)
        features = self._features(X)
        order = np.random.default_rng(self.random_state).permutation(len(X))
        groups = np.array_split(order, -(-len(X) // GROUP_TEXTS))
        weights = [
            self._self_trained_weights(features[rows], first[rows], share)
            for rows in map(np.sort, groups)
        ]
        self.coefficients_, self.bias_ = np.mean(weights, axis=0), 0.0
        self.first_weight_ = (self.start_weight if self.rounds else 1) / first.std()
        self.bias_ = -_threshold(self._margins(features, first), share)
        return self

    def class_scores(self, X: Documents) -> Array:
        margins = self._margins(self._features(X), self._first_scores(X))
        return np.column_stack([-margins, margins]) / 2

    def artifacts(self, X: Any) -> dict[str, pd.DataFrame]:
        weights = pd.Series(self.coefficients_ * self.scales_, self.features_, name="weight")
        return {"words": weights.sort_values().rename_axis("words").reset_index()}

    def _margins(self, features: Any, first: Array) -> Array:
        return features @ self.coefficients_ + self.first_weight_ * first + self.bias_

    def _fitted_sam(self, X: Documents) -> Sam:
        return Sam(
            seeds=self.seeds,
            status="sampled" if X.joined is None else "patterns",
            vote="phrases",
            max_burstiness=SAM_BURSTINESS,
            random_state=self.random_state,
        ).fit(X)

    def _first_scores(self, X: Documents) -> Array:
        """Above 0 for a text that leans positive."""
        if self.sam_:
            return self.sam_.class_scores(X)[:, 1] - 0.5
        negated = X.sentences.vocabulary.str.startswith(NEGATED) & (self.polarities_ == 0)
        signs, present = np.where(negated, NEGATED_WORD, self.polarities_), _presence(X.texts)
        return present @ signs / np.sqrt(present @ np.abs(signs) + 2)

    def _choose_features(self, X: Documents) -> None:
        """Choose words and word pairs. Those with a seed weigh more, and bursty ones less."""
        counts = count_ngrams(X.texts, 2)
        frequencies = counts.document_frequencies()
        kept = most_frequent(frequencies, MIN_TEXTS, None)
        if not len(kept):
            raise AbsaError(f"no word occurs in {MIN_TEXTS} texts", "Give more texts.")
        seeds = set(X.sentences.vocabulary[self.polarities_ != 0])
        self.features_ = counts.terms.to_numpy()[kept]
        boost = [1.0 if seeds.isdisjoint(term.split()) else SEED_BOOST for term in self.features_]
        idf = np.log(len(X) / frequencies[kept]) + 1
        self.scales_ = idf * boost / burstiness(counts)[kept].clip(min=1) ** 2

    def _features(self, X: Documents) -> sparse.csr_matrix:
        counts, words = count_ngrams(X.texts, 2), _presence(X.texts)
        both = sparse.hstack([words, counts.matrix[:, words.shape[1] :].sign()], "csr")
        matrix = Counts(both, counts.terms).over(self.features_)
        matrix.data *= self.scales_[matrix.indices]
        return normalize(matrix)

    def _self_trained_weights(
        self, features: sparse.csr_matrix, first: Array, share: float
    ) -> Array:
        """Run the rounds on one group of texts, from the scores `first`; return the weights."""
        weights, scores = np.zeros(features.shape[1]), first
        if not self.rounds:
            return weights
        gram = (features @ features.T).toarray() + 1  # the 1 is a constant feature
        gram.flat[:: len(gram) + 1] += self.penalty
        inverse = linalg.inv(gram, overwrite_a=True)
        for _ in range(self.rounds):
            # A confident text counts as labelled, and a doubtful one as lying in between.
            targets = np.tanh((scores - _threshold(scores, share)) / (scores.std() or 1))
            targets -= targets.mean()
            dual = inverse @ targets
            left_out = targets - dual / inverse.diagonal()
            spread = left_out.std() or 1
            scores = left_out / spread + self.start_weight * first / (first.std() or 1)
        # A training text's score mixes its leave-one-out score with its target. Dividing so gives
        # the leave-one-out part the weight, beside `start_weight`, that it had in the rounds.
        return features.T @ dual / (spread * self.penalty * inverse.diagonal().mean())


def _threshold(scores: Array, positive_share: float) -> float:
    return float(np.quantile(scores, 1 - positive_share))


def _presence(texts: Tokens) -> sparse.csr_matrix:
    """Texts x words: 1 for a word mid-text, up to 2 at the ends, where writers sum up."""
    keys, entry = np.unique(owners(texts.offsets) << 32 | texts.ids, return_inverse=True)
    weights = np.zeros(len(keys))
    np.maximum.at(weights, entry, 1 + nearness_to_an_end(texts))
    shape = len(texts), len(texts.vocabulary)
    return sparse.csr_matrix((weights, (keys >> 32, keys & 0xFFFFFFFF)), shape)
