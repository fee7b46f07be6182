"""The fast arithmetic against plain Keras, and the classifier around it."""

import numpy as np
import pytest

from absa_cli import registry
from absa_cli.models.networks.base import hold_back, shuffled_batches
from absa_cli.representations.sequence import Sequences
from absa_cli.support.errors import AbsaError
from absa_cli.support.ragged import offsets_of

WORDS, LENGTH, CLASSES = 150, 40, 3
# Empty, shorter than a filter, and on each side of the last window.
AWKWARD = [0, 1, 2, 4, 5, 6, 31, 32, 33, 35, 36, 39, 40, 0, 40]
SIZES = {"cnn": {"filters": 6}, "gap": {}, "gru": {"units": 11}, "lstm": {"units": 11}}
every_network = pytest.mark.parametrize("name", SIZES)
pytestmark = pytest.mark.filterwarnings("ignore:.*was passed an input with a mask")


def network(name, **options):
    sizes = {"embedding": 12, "hidden": 7, "batch_size": 16, **SIZES[name]}
    return registry.load("classification", name)(**sizes | options)


def texts(lengths, seed=0, words=WORDS, max_length=LENGTH):
    """A few words are frequent and most are rare. A word's remainder by 3 hints at the class."""
    random = np.random.default_rng(seed)
    codes = np.arange(len(lengths)) % CLASSES
    stems = 1 + ((words // 3 - 1) * random.random(sum(lengths)) ** 3).astype(np.int32)
    hints = np.where(random.random(len(stems)) < 0.8, np.repeat(codes, lengths), 0)
    return Sequences(3 * stems + hints, offsets_of(lengths), words, max_length), codes


def reviews(count, seed=0, **sizes):
    return texts(np.random.default_rng(seed).integers(3, 12, count).tolist(), seed, **sizes)


def with_random_weights(model, classes=CLASSES, max_length=LENGTH, spread=0.4):
    """Far from the first weights, whose zero biases would hide mistakes."""
    model.classes_, model.sizes_ = np.arange(classes), (WORDS, max_length, classes)
    first = model.architecture(*model.sizes_).keras_model().get_weights()
    random = np.random.default_rng(1)
    model.layer_weights_ = [random.normal(0, spread, w.shape).astype(np.float32) for w in first]
    return model


def plain_scores(model, X):
    plain = model.keras_model()
    scores = plain.predict_on_batch(X.padded(plain.input_shape[1]))
    return np.hstack([1 - scores, scores]) if len(model.classes_) == 2 else scores


@every_network
def test_output_equals_plain_keras_whatever_else_is_in_the_batch(name):
    model, (X, _) = with_random_weights(network(name)), texts(AWKWARD * 5)
    expected = plain_scores(model, X)
    assert expected.std(axis=0).min() > 1e-3
    everything = np.arange(len(X))
    alone = everything[: len(AWKWARD), None]
    for rows in (everything, everything[::-3], np.array([0, 13]), *alone):
        np.testing.assert_allclose(model.class_scores(X[rows]), expected[rows], atol=1e-5, rtol=0)
    assert model.class_scores(X[everything[:0]]).shape == (0, CLASSES)


@every_network
def test_output_equals_plain_keras_at_the_papers_sizes(name):
    model = with_random_weights(registry.load("classification", name)(), 2, 500, spread=0.12)
    X, _ = texts([0, 1, 4, 23, 495, 496, 499, 500], max_length=500)
    np.testing.assert_allclose(model.class_scores(X), plain_scores(model, X), atol=1e-5, rtol=0)


def test_first_weights_are_those_of_the_keras_model():
    architecture = network("lstm").architecture(WORDS, LENGTH, CLASSES)
    expected = architecture.keras_model(seed=3).get_weights()
    for ours, theirs in zip(architecture.first_weights(seed=3), expected, strict=True):
        np.testing.assert_array_equal(ours, theirs)


def test_a_filter_may_be_wider_than_the_longest_text():
    model = with_random_weights(network("cnn"), max_length=3)
    X, _ = texts([0, 1, 2, 3], max_length=3)
    np.testing.assert_allclose(model.class_scores(X), plain_scores(model, X), atol=1e-5, rtol=0)


@pytest.mark.parametrize(("name", "classes"), [*((name, CLASSES) for name in SIZES), ("gap", 2)])
def test_training_moves_every_weight_as_keras_does(name, classes):
    """Keras's Adam updates the whole table at every step, also the rows of absent words."""
    from absa_cli.models.networks.engine import Engine
    from absa_cli.models.networks.framework import keras, tf

    class DenseAdam(keras.optimizers.Adam):
        """Keras 3 would square a word's gradient for each occurrence, before summing them."""

        def update_step(self, gradient, variable, learning_rate):
            super().update_step(tf.convert_to_tensor(gradient), variable, learning_rate)

    model = with_random_weights(network(name), classes)
    X, codes = texts(AWKWARD + [6] * 85)
    codes %= classes
    plain = model.keras_model()
    loss = "binary_crossentropy" if classes == 2 else "sparse_categorical_crossentropy"
    plain.compile(DenseAdam(), loss)
    random, padded = np.random.default_rng(0), X.padded(LENGTH)
    engine = Engine(model.encoder(LENGTH), model.layer_weights_)
    for _ in range(3):
        batches = shuffled_batches(np.arange(len(X)), 10, random)
        engine.train_epoch(X, codes, batches, 0.001)
        for rows in batches:
            plain.train_on_batch(padded[rows], codes[rows])
    trained = engine.weights()
    for ours, theirs, first in zip(trained, plain.get_weights(), model.layer_weights_, strict=True):
        assert np.abs(theirs - first).max() > 2e-3
        np.testing.assert_allclose(ours, theirs, atol=2e-5, rtol=0)


@every_network
def test_a_fit_owes_nothing_to_earlier_fits(name):
    def fitted(data, seed):
        return network(name, epochs=3, learning_rate=0.03, random_state=seed).fit(*data)

    unseen, gold = reviews(90, seed=5)
    first = fitted(reviews(150), seed=1)
    scores = first.class_scores(unseen)
    other = fitted(reviews(120, seed=2, words=WORDS + 60), seed=1)
    reseeded, again = fitted(reviews(150), seed=2), fitted(reviews(150), seed=1)

    assert len(other.layer_weights_[0]) == WORDS + 60
    for ours, theirs in zip(first.layer_weights_, again.layer_weights_, strict=True):
        np.testing.assert_array_equal(ours, theirs)
    assert not np.allclose(reseeded.class_scores(unseen), scores, atol=1e-3)
    np.testing.assert_array_equal(first.class_scores(unseen), scores)
    assert (first.predict(unseen) == gold).mean() > 0.6


def test_training_stops_after_the_patience_and_restores_the_best_epoch():
    X, codes = reviews(200)
    noise = np.random.default_rng(0).permutation(codes)
    model = network("cnn", patience=3, learning_rate=0.02).fit(X, noise)
    notes, losses = model.notes(), model.validation_losses_
    assert notes["best_epoch"] == np.argmin(losses) + 1
    assert notes["epochs"] == len(losses) == notes["best_epoch"] + 3 < 30

    training, held_back = hold_back(noise, 0.1, np.random.default_rng(model.random_state))
    assert notes["texts_seen"] == notes["epochs"] * len(training)
    likelihoods = model.class_scores(X[held_back])[np.arange(len(held_back)), noise[held_back]]
    assert -np.log(likelihoods).mean() == pytest.approx(min(losses))


def test_held_back_texts_are_a_share_of_each_class_and_are_not_trained_on():
    X, codes = reviews(90)
    training, held_back = hold_back(codes, 0.1, np.random.default_rng(0))
    assert sorted([*training, *held_back]) == list(range(90))
    assert np.bincount(codes[held_back]).tolist() == [3, 3, 3]

    ids = np.where(np.repeat(np.isin(np.arange(90), held_back), X.lengths), 7, X.ids)
    changed = Sequences(ids, X.offsets, WORDS, LENGTH)
    one, two = (network("gap", epochs=1).fit(each, codes) for each in (X, changed))
    np.testing.assert_array_equal(one.layer_weights_[0], two.layer_weights_[0])
    assert one.validation_losses_ != two.validation_losses_


def test_too_few_texts_to_hold_back_run_every_epoch_with_a_warning():
    notes = network("gap", epochs=7).fit(*reviews(9)).notes()
    assert notes["epochs"] == notes["best_epoch"] == 7
    assert "too few texts" in notes["warning"]
    assert "warning" not in network("gap", epochs=1, validation=0).fit(*reviews(9)).notes()


def test_one_class_is_always_predicted():
    X, _ = reviews(20)
    labels, scores = network("gap", epochs=1).fit(X, ["joy"] * 20).decide(X)
    assert set(labels) == {"joy"}
    np.testing.assert_array_equal(scores, np.ones((20, 1)))


def test_the_vectorised_tanh_is_as_exact_as_float32():
    from absa_cli.models.networks.arithmetic import tanh

    values = np.append(np.linspace(-12, 12, 4001), [1e-20, -1e30, np.inf, np.nan]).astype("f4")
    np.testing.assert_allclose(list(map(tanh, values)), np.tanh(values), atol=1e-6, rtol=0)


@every_network
def test_texts_without_a_word_can_be_learned_from(name):
    X, codes = texts([0] * 6)
    assert np.isfinite(network(name, epochs=2).fit(X, codes).class_scores(X)).all()


def test_diverged_training_is_an_error():
    with pytest.raises(AbsaError, match="diverged"):
        network("cnn", epochs=2, learning_rate=1e30).fit(*reviews(60))


@pytest.mark.parametrize(
    ("name", "option"), [("lstm", "units"), ("gru", "units"), ("cnn", "filters")]
)
def test_weights_of_another_size_never_reach_the_kernels(name, option):
    model = with_random_weights(network(name)).set_params(**{option: 3})
    with pytest.raises(ValueError, match="reshape"):
        model.class_scores(reviews(5)[0])
