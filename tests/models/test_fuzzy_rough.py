import tracemalloc

import numpy as np
import pytest
from frlearn.classifiers import FRNN, FROVOCO
from frlearn.neighbour_search_methods import BallTree
from frlearn.parametrisations import at_most
from frlearn.weights import LinearWeights
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.utils.estimator_checks import check_estimator

from absa_cli.models.fuzzy_rough import distances
from absa_cli.models.fuzzy_rough.frnn import FrnnOwa
from absa_cli.models.fuzzy_rough.frovoco import Frovoco

SIZES = {
    "balanced": (30, 30, 30),
    "one class dwarfs the rest": (205, 12, 4),
    "one class is dwarfed": (60, 45, 30, 5),
    "a ratio of exactly nine": (90, 10),
    "a class of one": (25, 1),
}
MODELS = [
    FrnnOwa(),
    FrnnOwa(distance="manhattan"),
    Frovoco(),
    Frovoco(distance="cosine"),
    Frovoco(weights="imbalance"),
]
every_model = pytest.mark.parametrize("model", MODELS, ids=repr)
every_balance = pytest.mark.parametrize("sizes", SIZES.values(), ids=SIZES)


def data(sizes=(40, 25, 6), width=37):
    random = np.random.default_rng(0)
    y = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    centres = random.normal(size=(len(sizes), width))
    test = centres[np.arange(23) % len(sizes)] + random.normal(size=(23, width))
    return centres[y] + random.normal(size=(len(y), width)), y, test


def unit(X):
    return X / np.linalg.norm(X, axis=1, keepdims=True)


def assert_close(ours, expected):
    np.testing.assert_allclose(ours, expected, rtol=0, atol=1e-5)


@every_balance
def test_frnn_gives_the_oracles_scores(sizes):
    X, y, test = data(sizes)
    k = dict(upper_k=at_most(7), lower_k=at_most(7))

    def quarter_square(u, v):
        return np.sum((u - v) ** 2) / 4

    # The distance is no metric, so the oracle's tree must be a single leaf.
    search = BallTree(leaf_size=len(X))
    cosine = FRNN(**k, dissimilarity=quarter_square, nn_search=search, preprocessors=())
    assert_close(FrnnOwa(k=7).fit(X, y).class_scores(test), cosine(unit(X), y)(unit(test)))
    manhattan = FrnnOwa(k=7, distance="manhattan").fit(X, y)
    assert_close(manhattan.class_scores(test), FRNN(**k)(X, y)(test))


@every_balance
@pytest.mark.parametrize("weights", ["linear", "imbalance"])
def test_frovoco_gives_the_oracles_scores(sizes, weights):
    X, y, test = data(sizes)
    test[0] *= 50  # beyond the training range, where similarity stops at 0
    linear = FROVOCO(balanced_weights=LinearWeights(), balanced_k=at_most(7), ir_threshold=None)
    oracle = linear if weights == "linear" else FROVOCO()
    assert_close(Frovoco(k=7, weights=weights).fit(X, y).class_scores(test), oracle(X, y)(test))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("model", [FrnnOwa(), Frovoco(), Frovoco(weights="imbalance")], ids=repr)
def test_estimator_checks(model):
    check_estimator(model)


@every_model
def test_sparse_rows_score_as_dense_ones(model):
    X, y, test = data()
    X, test = X * (abs(X) > 1.5), test * (abs(test) > 1.5)
    X[3], test[2] = 0, 0
    dense = model.fit(X, y).class_scores(test)
    assert_close(model.class_scores(sparse.csr_array(test)), dense)
    assert_close(model.fit(sparse.csr_matrix(X), y).class_scores(sparse.csr_matrix(test)), dense)
    assert_close(model.class_scores(test), dense)


@every_model
def test_scores_depend_on_neither_batch_nor_block(model, monkeypatch):
    X, y, test = data()
    together = model.fit(X, y).class_scores(test)
    np.testing.assert_array_equal(np.vstack([model.class_scores(r[None]) for r in test]), together)
    monkeypatch.setattr(distances, "BLOCK_VALUES", 1)
    np.testing.assert_allclose(model.fit(X, y).class_scores(test), together, rtol=0, atol=1e-12)


@every_model
def test_the_scale_of_features_doesnt_flatten_the_scores(model):
    X, y, test = data()
    plain = model.fit(X, y).class_scores(test)
    assert_close(model.fit(X * 1e6, y).class_scores(test * 1e6), plain)
    # Far from the origin, all cosines are within 1e-9 of 1.
    assert (model.fit(X + 1e5, y).predict(test + 1e5) == np.arange(23) % 3).all()


@every_model
def test_one_search_serves_every_k(model):
    X, y, test = data()
    widest = type(model)(**{**model.settings(), "k": 29}).fit(X, y)
    for k, narrowed in zip([1, 7, 29], widest.with_each_k([1, 7, 29], test), strict=True):
        own = type(model)(**{**model.settings(), "k": k}).fit(X, y)
        for rows in (test, X[:5]):
            np.testing.assert_allclose(narrowed.class_scores(rows), own.class_scores(rows))
    with pytest.raises(ValueError, match="up to 29"):
        widest.with_each_k([31], test)


def test_near_twins_are_told_apart_in_any_batch():
    """Their gaps are far below the rounding of a matrix product."""
    random = np.random.default_rng(0)
    X = random.normal(size=(6, 200)).repeat(40, axis=0) + random.normal(size=(240, 200)) * 1e-4
    y, test = np.arange(240) % 2, X[::7] + random.normal(size=(35, 200)) * 1e-4
    test[0] = X[0]
    model = FrnnOwa(k=3).fit(X, y)
    (found,) = model.search(test)
    for code in (0, 1):
        exact = np.sort(cdist(unit(test), unit(X[y == code]), "sqeuclidean"))[:, :3] / 4
        np.testing.assert_allclose(found.members[:, code], exact, rtol=1e-3)
    alone = [next(model.search(row[None])).members for row in test]
    np.testing.assert_array_equal(np.concatenate(alone), found.members)


def test_neighbours_are_the_nearest_training_rows():
    X, y, test = data()
    positions, similarities = FrnnOwa().fit(X, y).neighbours(test, 4)
    expected = 1 - cdist(test, X, "cosine") / 2
    np.testing.assert_array_equal(positions, np.argsort(-expected)[:, :4])
    assert_close(similarities, -np.sort(-expected)[:, :4])
    assert FrnnOwa().fit(X[:3], [0, 1, 1]).neighbours(test, 9)[0].shape == (23, 3)


def test_a_row_without_features_gets_the_largest_class():
    X, y, _ = data((3, 30, 5))
    model, blank = FrnnOwa().fit(X, y), np.zeros((1, X.shape[1]))
    assert model.predict(blank).tolist() == [1]
    assert_close(model.class_scores(blank), 0.5)


@pytest.mark.parametrize("model", [Frovoco(), Frovoco(weights="imbalance")], ids=repr)
def test_memory_doesnt_hold_all_distances(model, monkeypatch):
    X, y, _ = data((3700, 300), width=8)
    model.fit(X[:100], y[:100])
    monkeypatch.setattr(distances, "BLOCK_VALUES", 200_000)
    tracemalloc.start()
    model.fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(X) ** 2 * 4 / 8
