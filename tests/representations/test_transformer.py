import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import numpy as np
import pandas as pd
import pytest

import absa_cli
from absa_cli.config.schema import TextSettings
from absa_cli.encoders import frozen, hub
from absa_cli.representations.transformer import Transformer
from absa_cli.representations.vector_store import stored_vectors
from absa_cli.support.errors import AbsaError, MissingResource

SMALL_HUB_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
WORDS = "the staff room was were good rude dirty and but very"


def save_tiny(folder, seed=0):
    torch, transformers = map(pytest.importorskip, hub.LIBRARIES)
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS.split()]
    sizes = dict(hidden_size=16, num_hidden_layers=2, num_attention_heads=2, intermediate_size=16)
    config = transformers.BertConfig(vocab_size=len(tokens), max_position_embeddings=14, **sizes)
    torch.manual_seed(seed)
    with hub.quiet():
        transformers.BertModel(config).save_pretrained(folder)
    transformers.BertTokenizer(vocab={t: n for n, t in enumerate(tokens)}).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return save_tiny(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ABSA_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def batches(monkeypatch):
    """The token ids that go through the network."""
    seen, states = [], frozen._InTorch.states
    monkeypatch.setattr(
        frozen._InTorch, "states", lambda self, ids: seen.append(ids) or states(self, ids)
    )
    return seen


def embed(texts, terms=None, **options):
    rows = pd.DataFrame({"text": texts})
    if terms:
        starts = np.array([text.index(term) for text, term in zip(texts, terms, strict=True)])
        rows = rows.assign(term=terms, start=starts, end=starts + [len(term) for term in terms])
    representation = Transformer(**{"precision": "float32", "span": "sentence", **options})
    prepared = representation.prepare(rows, TextSettings())
    return representation.fit(prepared).transform(prepared)


def states_of(encoder, text):
    model = hub.HubModel(encoder)
    inputs = model.tokenizer()(text, return_tensors="pt")
    states = model.network()(**inputs, output_hidden_states=True).hidden_states
    return [layer[0].detach().numpy() for layer in states]


def test_pooling_and_layers(tiny):
    text = "the very good staff were rude"
    states = states_of(tiny, text)
    for options, expected in [
        ({}, states[2].mean(axis=0)),
        ({"pooling": "first"}, states[2][0]),
        ({"pooling": "term"}, states[2][3:5].mean(axis=0)),
        ({"layer": 1}, states[1].mean(axis=0)),
    ]:
        found = embed([text], ["good staff"], encoder=tiny, **options)
        np.testing.assert_allclose(found[0], expected, atol=1e-5)
    with pytest.raises(AbsaError, match="has 2 layers"):
        embed([text], encoder=tiny, layer=3)


def test_a_long_text_is_cut_around_its_term(tiny):
    text = "very " * 30 + "good and rude staff room was dirty but " + "the " * 30
    kept = "very good and rude staff room was dirty but the"  # the model has room for ten words
    found = embed([text, text, text], ["staff room", "very", "but"], encoder=tiny)
    np.testing.assert_allclose(found[0], embed([kept], encoder=tiny)[0], atol=1e-5)
    np.testing.assert_allclose(found[1], embed(["very " * 10], encoder=tiny)[0], atol=1e-5)
    assert not np.allclose(found[0], found[2], atol=1e-3)


def test_each_text_is_embedded_once_and_never_padded(tiny, batches):
    texts = ["the staff and room", "the staff and room", "good room", "dirty room"]
    first = embed(texts, ["staff", "room", "room", "room"], encoder=tiny, pooling="term")
    assert sorted(np.shape(batch) for batch in batches) == [(1, 6), (2, 4)]
    assert not np.allclose(first[0], first[1], atol=1e-3)
    batches.clear()
    again = embed(["rude staff", "good room"], ["staff", "room"], encoder=tiny, pooling="term")
    assert [len(batch) for batch in batches] == [1]
    np.testing.assert_array_equal(again[1], first[2])


def test_the_cache_follows_the_weights_and_not_their_folder(tiny, batches):
    first = embed(["good room"], encoder=tiny)
    copy = Path(shutil.copytree(tiny, "copy")).resolve()
    np.testing.assert_array_equal(embed(["good room"], encoder=copy), first)
    assert len(batches) == 1
    assert not np.allclose(embed(["good room"], encoder=save_tiny(copy, seed=1)), first, atol=1e-3)


def test_two_writers_agree_on_what_is_stored():
    keys, both_found_nothing = [bytes([n]) for n in range(200)], Barrier(2)

    def fill(value):
        def compute(absent):
            both_found_nothing.wait(60)
            for start in range(0, len(absent), 20):
                yield absent[::value][start : start + 20], np.full((20, 3), value)

        return stored_vectors(Path("cache/vectors.sqlite"), keys, compute)

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(fill, [1, -1])
    np.testing.assert_array_equal(first, second)
    assert (abs(first) == 1).all()


def test_a_damaged_cache_says_what_to_do():
    Path("vectors.sqlite").write_text("not a database, but long enough to be read as one")
    with pytest.raises(AbsaError, match="Delete it"):
        stored_vectors(Path("vectors.sqlite"), [b"a"], None)


def test_a_saved_model_is_held_to_its_encoder(tiny):
    folder = Path(shutil.copytree(tiny, "own")).resolve()
    representation = {"name": "transformer", "encoder": "own"}
    config = {"dataset": "sample_en", "representation": representation, "model": "frnn_owa"}
    run = absa_cli.run({**config, "evaluation": {"protocol": "holdout"}}, jobs=1)
    assert len(absa_cli.predict(run, ["good room"])) == 1
    save_tiny(folder, seed=1)
    with pytest.raises(AbsaError, match="has changed since"):
        absa_cli.predict(run, ["good room"])


@pytest.mark.parametrize(
    ("file", "message"),
    [("model.safetensors", "no safetensors weights"), ("tokenizer.json", "no tokenizer")],
)
def test_an_incomplete_folder_is_refused(tiny, file, message):
    folder = Path(shutil.copytree(tiny, "own")).resolve()
    (folder / file).unlink()
    assert message in hub.HubModel(folder).missing()
    with pytest.raises(MissingResource, match=message):
        embed(["good room"], encoder=folder)


def test_absent_weights_are_never_made_up(tiny):
    file = Path(shutil.copytree(tiny, "own"), "config.json").resolve()
    file.write_text(json.dumps(json.loads(file.read_text()) | {"num_hidden_layers": 3}))
    with pytest.raises(AbsaError, match="lacks the weights"):
        embed(["good room"], encoder=file.parent)


def test_without_the_extra_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(MissingResource, match=r'pip install ".\[transformers\]"'):
        absa_cli.run("frnn_sample", ["representation=transformer"])


def test_a_small_hub_model(monkeypatch):
    pytest.importorskip("transformers")
    texts = ["The pizza was delicious.", "The pasta was tasty.", "My laptop won't boot.", ""]
    texts.append("It went on and on. " * 40)  # past the 128 tokens that its tokenizer file sets
    exact = embed(texts, encoder=SMALL_HUB_MODEL, pooling="mean")
    lengths = np.linalg.norm(embed(texts, encoder=SMALL_HUB_MODEL), axis=1)
    np.testing.assert_allclose(lengths, 1, atol=1e-5)  # its own last step normalises
    for text, vector in zip(texts[::4], exact[::4], strict=True):
        np.testing.assert_allclose(vector, states_of(SMALL_HUB_MODEL, text)[-1].mean(0), atol=1e-4)

    def unit(vectors):
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    assert unit(exact)[0] @ unit(exact)[1] > unit(exact)[0] @ unit(exact)[2] + 0.3
    quick = embed(texts, encoder=SMALL_HUB_MODEL, pooling="mean", precision="bfloat16")
    assert (unit(quick) * unit(exact)).sum(axis=1).min() > 0.999
    assert not np.array_equal(quick, exact)
    monkeypatch.setenv("ABSA_CACHE", "another")
    alone = np.vstack([embed([text], encoder=SMALL_HUB_MODEL, pooling="mean") for text in texts])
    np.testing.assert_allclose(alone, exact, atol=1e-5)


@pytest.mark.parametrize("include_prompt", [True, False])
@pytest.mark.parametrize("pooling", ["cls", ("max", "weightedmean"), "lasttoken", "mean"])
def test_a_sentence_encoder_gives_its_own_vectors(tiny, pooling, include_prompt):
    library = pytest.importorskip("sentence_transformers")
    modules = pytest.importorskip("sentence_transformers.sentence_transformer.modules")
    pool = modules.Pooling(16, pooling, include_prompt)
    steps = [modules.Transformer(str(tiny), max_seq_length=14), pool]
    steps += [modules.Dense(pool.pooling_output_dimension, 5), modules.Normalize()]
    prompts = {"query": "very good ", "other": "but "}
    theirs = library.SentenceTransformer(
        modules=steps, prompts=prompts, default_prompt_name="query"
    )
    theirs.save("own", create_model_card=False)
    texts, folder = ["the staff were rude", "room was dirty and very good"], Path("own").resolve()
    np.testing.assert_allclose(embed(texts, encoder=folder), theirs.encode(texts), atol=1e-5)
    other = theirs.encode(texts, prompt_name="other")
    np.testing.assert_allclose(embed(texts, encoder=folder, prompt="other"), other, atol=1e-5)


def test_an_encoder_whose_weights_have_other_names_is_not_fine_tuned(tiny):
    from safetensors.torch import load_file, save_file

    weights = Path(shutil.copytree(tiny, "renamed"), "model.safetensors")
    save_file({f"x.{k}": v for k, v in load_file(weights).items()}, weights, {"format": "pt"})
    model = {"name": "finetune", "encoder": "renamed"}
    run = absa_cli.run({"dataset": "sample_en", "model": model, "evaluation": {"folds": 2}})
    assert "lacks the weights" in run.failures["finetune"]
