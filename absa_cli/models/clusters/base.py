"""Aspect categories as clusters of nouns (Briciu et al. 2024, section 4.2.3)."""

from __future__ import annotations

import math
from typing import Literal, Self, TypedDict

import numpy as np
import pandas as pd

from absa_cli.config.schema import KeepOrRemove, TextList, TextSettings
from absa_cli.models.clusters.generic_nouns import generic_nouns
from absa_cli.models.clusters.shares import CategoryModel
from absa_cli.representations.lemma_vectors import EmbeddedLemmas
from absa_cli.representations.word2vec import word_counts
from absa_cli.support.arrays import Array
from absa_cli.support.components import option
from absa_cli.support.errors import AbsaError, listed
from absa_cli.support.resources import Resource
from absa_cli.text.annotating import tagger_resources
from absa_cli.text.wordlists import word_key

SHARE = "share:"  # before a category's name, the column of its shares
_LEAST_SHARE_NAMED = 0.05
ALL_TEXTS = ""  # the key, in `clusters_`, of the clusters found in all groups together


class Cluster(TypedDict):
    name: str
    members: Array  # positions in the representation's words, commonest first
    keys: list[str]
    words: list[str]  # the same words as they are spelled in the texts
    score: int


class WordClusters(CategoryModel):
    """Subclasses supply `partition`. `clusters_` holds the clusters of each group, best first."""

    clusters: int = option(
        200, "Nodes or centres; at most one for every three nouns.", ge=2, le=10_000
    )
    nouns: int | None = option(
        600, "How many of the commonest nouns to cluster; `null` is all.", ge=4
    )
    generic_nouns: KeepOrRemove = option(
        "remove", "Words of time and filler, which absa lists for English and Romanian."
    )
    leave_out: TextList | None = option(None, "Further nouns that aren't clustered, as lemmas.")
    min_texts: int = option(5, "Leave out nouns that fewer texts use.", ge=1)
    min_words: int = option(3, "Smaller clusters are dropped.", ge=2)
    max_words: int = option(10, "Larger clusters are dropped.", ge=2)
    rank_by: Literal["frequency", "coverage"] = option(
        "frequency", "How often a cluster's words occur, or in how many texts."
    )
    top: float = option(0.05, "How many to keep, as a share of `top_of`.", gt=0, le=1)
    top_of: Literal["clusters", "candidates"] = option(
        "clusters", "The option `clusters`, or the `candidates`: those found with a fitting size."
    )
    per_group: bool = option(True, "Also cluster the nouns of each `dataset.group` by themselves.")
    names: dict[str, str] | None = option(
        None, "Word to name, for the cluster that holds it. Others take their commonest word's."
    )
    lch: bool = option(True, "Score LCH too, in English and Romanian. English needs WordNet.")

    def partition(self, vectors: Array, count: int) -> Array:
        """Sort `vectors` (nouns x dimensions) into `count` clusters; give each noun's number."""
        raise NotImplementedError

    def resources(self, settings: TextSettings) -> list[Resource]:
        if self.min_words > self.max_words:
            raise AbsaError("model.min_words: it is above `max_words`, so no cluster would be kept")
        return tagger_resources(settings, "tags")

    def unused_options(self, rows: pd.DataFrame) -> dict[str, str]:
        return {} if (rows["group"] != "").any() else {"per_group": "`dataset.group` isn't set"}

    def fit(self, X: EmbeddedLemmas, y: None = None) -> Self:
        counts = word_counts(X.texts.content, X.words)
        as_noun = word_counts(X.texts.nouns, X.words)
        # Taggers make mistakes, so a word counts as a noun only if it is mostly tagged as one.
        is_noun = np.asarray(2 * as_noun.sum(axis=0) > counts.sum(axis=0)).ravel()
        unwanted = self._unwanted(X.texts.language)
        is_wanted = np.array([len(word) > 1 and word not in unwanted for word in X.words])
        nouns = np.flatnonzero(is_noun & is_wanted)
        groups = X.texts.rows["group"].to_numpy(dtype=object)
        own = sorted(set(groups) - {ALL_TEXTS}) if self.per_group else []
        chosen = {ALL_TEXTS: np.ones(len(X), dtype=bool)} | {g: groups == g for g in own}
        found = {g: self._clusters(X, nouns, counts[rows][:, nouns]) for g, rows in chosen.items()}
        if not found[ALL_TEXTS]:
            raise AbsaError(
                f"no cluster has {self.min_words} to {self.max_words} nouns; the texts have "
                f"{len(nouns)} with a vector",
                "Use more text, or change `model.clusters`, `min_words` or `max_words`.",
            )
        self.clusters_ = {group: clusters for group, clusters in found.items() if clusters}
        self.empty_groups_ = [group for group, clusters in found.items() if not clusters]
        self.unused_names_ = self._rename(X.texts.language)
        self.fitted_texts_ = np.unique(_hashes(X))
        return self

    def _unwanted(self, language: str) -> set[str]:
        own = {word_key(word, language) for word in self.leave_out or ()}
        return own | generic_nouns(language) if self.generic_nouns == "remove" else own

    def is_new(self, X: EmbeddedLemmas) -> Array:
        """Marks the texts that the fit never saw."""
        return ~np.isin(_hashes(X), self.fitted_texts_)

    def predictions(self, X: EmbeddedLemmas) -> pd.DataFrame:
        shares = self.shares(X)
        table = pd.DataFrame({"row": np.arange(len(X)), "predicted": _largest(shares)})
        table = table.join(shares.round(6).add_prefix(SHARE))
        return table.join(self._by_own_group(X)) if len(self.clusters_) > 1 else table

    def _by_own_group(self, X: EmbeddedLemmas) -> pd.DataFrame:
        """Shares of each row's own group's categories, as text since they differ by group."""
        table = pd.DataFrame("", index=range(len(X)), columns=["group_category", "group_shares"])
        for group in self.clusters_.keys() - {ALL_TEXTS}:
            if len(rows := rows_of(X, group)):
                shares = self.shares(X[rows], group)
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

    def _clusters(self, X: EmbeddedLemmas, nouns: Array, counts: Array) -> list[Cluster]:
        """One group's best clusters. `counts` is a sparse matrix of its texts x `nouns`."""
        frequency = np.asarray(counts.sum(axis=0, dtype=np.int64)).ravel()
        ranked = np.argsort(-frequency, kind="stable")
        ranked = ranked[np.asarray((counts > 0).sum(axis=0)).ravel()[ranked] >= self.min_texts]
        ranked = ranked[: self.nouns]
        if len(ranked) < self.min_words:
            return []
        count = min(self.clusters, math.ceil(len(ranked) / 3))
        numbers = self.partition(X.vectors[nouns[ranked]], count)
        clusters = []
        for number in pd.unique(numbers):
            columns = ranked[numbers == number]
            if self.min_words <= len(columns) <= self.max_words:
                members, uses = nouns[columns], counts[:, columns].sum(axis=1, dtype=np.int64)
                words = X.spelled(members)
                clusters.append(
                    Cluster(
                        name=words[0],
                        members=members,
                        keys=X.words[members].tolist(),
                        words=words,
                        score=int((uses if self.rank_by == "frequency" else uses > 0).sum()),
                    )
                )
        clusters.sort(key=lambda cluster: -cluster["score"])
        whole = self.clusters if self.top_of == "clusters" else len(clusters)
        return clusters[: math.ceil(round(self.top * whole, 6))]

    def _rename(self, language: str) -> list[str]:
        """Apply the user's `names`, and return the words in it that are in no cluster."""
        given = {word_key(word, language): name for word, name in (self.names or {}).items()}
        for clusters in self.clusters_.values():
            taken = set()
            for cluster in clusters:
                name = next((given[k] for k in cluster["keys"] if k in given), cluster["name"])
                cluster["name"] = f"{name} ({cluster['name']})" if name in taken else name
                taken.add(name)
        held = {key for each in self.clusters_.values() for c in each for key in c["keys"]}
        return [word for word in self.names or {} if word_key(word, language) not in held]

    def shares(self, X: EmbeddedLemmas, group: str = ALL_TEXTS) -> pd.DataFrame:
        """Texts x the group's categories. A text with no known word gets NaN."""
        clusters = self.clusters_[group]
        shares = self.as_shares(self.closeness(X, [cluster["members"] for cluster in clusters]))
        shares[word_counts(X.texts.focus, X.words).getnnz(axis=1) == 0] = np.nan
        return pd.DataFrame(shares, columns=[cluster["name"] for cluster in clusters])

    def notes(self) -> dict[str, float | str]:
        problems = []
        if self.empty_groups_:
            problems.append(f"too few nouns for a cluster in {listed(self.empty_groups_)}")
        if self.unused_names_:
            problems.append(f"no kept cluster holds {listed(self.unused_names_)} of `names`")
        return {"warning": "; ".join(problems)} if problems else {}


def rows_of(X: EmbeddedLemmas, group: str) -> Array:
    return np.flatnonzero((X.texts.rows["group"] == group) | (group == ALL_TEXTS))


def _largest(shares: pd.DataFrame) -> Array:
    names = shares.columns.to_numpy(dtype=object)[shares.fillna(0).to_numpy().argmax(axis=1)]
    return np.where(shares.iloc[:, 0].isna(), "", names)


def _hashes(X: EmbeddedLemmas) -> Array:
    return np.asarray(pd.util.hash_pandas_object(X.texts.rows["text"], index=False))
