"""Aspect categories as clusters of nouns, scored on reviews that the fit left out."""

from __future__ import annotations

from itertools import pairwise
from typing import Any, Self

import numpy as np
import pandas as pd

from absa_cli import registry
from absa_cli.config.experiment import Setup
from absa_cli.config.schema import Evaluation
from absa_cli.datasets.corpus import Corpus
from absa_cli.datasets.rows import Wanted
from absa_cli.evaluation.clustering import METRICS, ClusterScores
from absa_cli.evaluation.scores import Scorer
from absa_cli.evaluation.splits import make_folds
from absa_cli.evaluation.taxonomy import WORDNET_NAMES, taxonomy, taxonomy_resources
from absa_cli.models.clusters.base import ALL_TEXTS, WordClusters
from absa_cli.models.clusters.shares import example_rows, example_table
from absa_cli.representations.lemma_vectors import EmbeddedLemmas
from absa_cli.support.errors import AbsaError
from absa_cli.support.ragged import Array
from absa_cli.support.resources import Resource
from absa_cli.tasks.base import Task
from absa_cli.tasks.learner import Learner, Part
from absa_cli.tasks.predictor import Predictor
from absa_cli.text.coherence import presence

SHARE = "share:"
_LEAST_SHARE_NAMED = 0.05


class Clusterer(Predictor):
    """Leaves out the official test part, or else `test_size` of the reviews, whatever its seed."""

    test_size: float
    split_seed: int

    @property
    def _scores_lch(self) -> bool:
        return bool(self.model.lch) and self.text.language in WORDNET_NAMES

    def resources(self) -> list[Resource]:
        wanted = self._scores_lch and not self.learned()
        return [*super().resources(), *(taxonomy_resources(self.text.language) if wanted else [])]

    def fit(self, train: Part, seed: int, scored: Part | None = None) -> Self:
        def without_held_out() -> Part:
            holdout = Evaluation(protocol="holdout", test_size=self.test_size)
            return train[make_folds(train.rows, holdout, self.split_seed)[0].train]

        kept = train.remember(("kept", self.test_size, self.split_seed), without_held_out)
        super().fit(kept, seed)
        self.fitted_texts_ = np.unique(_hashes(kept.rows))
        wordnet = taxonomy(self.text.language) if self._scores_lch else None
        self.lch_ = [
            wordnet.lch(cluster["words"]) if wordnet else (np.nan, np.nan)
            for clusters in self.model.clusters_.values()
            for cluster in clusters
        ]
        return self

    def held_out(self, rows: pd.DataFrame) -> Array:
        return ~np.isin(_hashes(rows), self.fitted_texts_)

    def cluster_table(self) -> pd.DataFrame:
        lines = [
            (group, rank, cluster["name"], cluster["keys"], cluster["words"], cluster["score"])
            for group, clusters in self.model.clusters_.items()
            for rank, cluster in enumerate(clusters, start=1)
        ]
        table = pd.DataFrame(lines, columns=["group", "rank", "category", "keys", "words", "score"])
        return table.join(pd.DataFrame(self.lch_, columns=["lch", "known"], dtype=float))


def _hashes(rows: pd.DataFrame) -> Array:
    return np.asarray(pd.util.hash_pandas_object(rows["text"], index=False))


class Clustering(Task):
    name = "clustering"
    metrics = METRICS
    protocols = ("all",)

    def wanted(self, setup: Setup) -> Wanted:
        return Wanted(label="ignored")

    def check(self, setup: Setup, corpus: Corpus, learner: Learner) -> None:
        if "term" in corpus.rows:
            raise AbsaError(
                "clustering reads whole texts, and these rows are aspects",
                "Set `dataset.unit` to `sentence` or `document`.",
            )

    def learner(self, setup: Setup, corpus: Corpus) -> Learner:
        assert setup.method is not None
        if setup.method.candidates:
            raise AbsaError("tune: clustering has nothing to tune on", "Compare with `grid`.")
        return Clusterer(
            task=self.name,
            text=setup.text_settings(corpus.language),
            representation=registry.build("representation", setup.method.representation),
            model=registry.build(self.name, setup.method.model),
            test_size=setup.evaluation.test_size,
            split_seed=setup.seed,
        )

    def predict(self, model: Any, features: Any, rows: pd.DataFrame) -> pd.DataFrame:
        shares = model.shares(features)
        table = pd.DataFrame({"row": np.arange(len(rows)), "predicted": _largest(shares)})
        table = table.join(shares.round(6).add_prefix(SHARE))
        return table.join(_by_own_group(model, features)) if len(model.clusters_) > 1 else table

    def judge(self, learner: Learner, test: Part) -> pd.DataFrame:
        assert isinstance(learner, Clusterer)
        features, clusters = learner.features(test), learner.cluster_table()
        keys = np.array(sorted({key for each in clusters["keys"] for key in each}), dtype=object)
        held = presence(features.texts.content, keys.tolist()).tocsr()
        texts = pd.DataFrame(
            {
                "row": np.arange(len(test)),
                "kind": "text",
                "category": _largest(learner.model.shares(features)),
                "words": [" ".join(keys[held.indices[a:b]]) for a, b in pairwise(held.indptr)],
                "held_out": learner.held_out(test.rows),
                "cluster_group": "",
            }
        )
        # Every line needs a row, though a cluster belongs to none.
        described = clusters[["category", "lch", "known"]].assign(
            row=0,
            kind="cluster",
            words=clusters["keys"].str.join(" "),
            held_out=False,
            cluster_group=clusters["group"],
        )
        return pd.concat([texts, described], ignore_index=True)

    def scorer(self, predictions: pd.DataFrame) -> Scorer:
        return ClusterScores(predictions)

    def artifacts(
        self, predictor: Predictor, test: Part, predictions: pd.DataFrame
    ) -> dict[str, pd.DataFrame]:
        assert isinstance(predictor, Clusterer)
        clusters = predictor.cluster_table().drop(columns="keys")
        clusters["words"] = clusters["words"].str.join(", ")
        clusters["npmi"] = ClusterScores(predictions).npmi(np.ones(len(predictions)))
        unseen = predictor.features(test)[np.flatnonzero(predictor.held_out(test.rows))]
        examples = []
        for group in predictor.model.clusters_:
            own = unseen[_rows_of(unseen, group)]
            shown = own[example_rows(own)]
            shares = predictor.model.shares(shown, group)
            examples.append(
                example_table(shown, list(shares), shares.to_numpy()).assign(group=group)
            )
        return {"categories": clusters, "category_shares": pd.concat(examples, ignore_index=True)}


def _rows_of(features: EmbeddedLemmas, group: str) -> Array:
    return np.flatnonzero((features.texts.rows["group"] == group) | (group == ALL_TEXTS))


def _largest(shares: pd.DataFrame) -> Array:
    names = shares.columns.to_numpy(dtype=object)[shares.fillna(0).to_numpy().argmax(axis=1)]
    return np.where(shares.iloc[:, 0].isna(), "", names)


def _by_own_group(model: WordClusters, features: EmbeddedLemmas) -> pd.DataFrame:
    """Each group has other categories, so their shares come as text and not as columns."""
    table = pd.DataFrame("", index=range(len(features)), columns=["group_category", "group_shares"])
    for group in model.clusters_.keys() - {ALL_TEXTS}:
        if len(rows := _rows_of(features, group)):
            shares = model.shares(features[rows], group)
            table.loc[rows, "group_category"] = _largest(shares)
            table.loc[rows, "group_shares"] = [
                ", ".join(
                    f"{name} {share:.2f}"
                    for share, name in sorted(zip(line, shares, strict=True), reverse=True)
                    if share >= _LEAST_SHARE_NAMED
                )
                for line in shares.to_numpy().tolist()
            ]
    return table
