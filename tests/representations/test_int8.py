"""Frozen encoders in int8, against torch on the same weights."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import absa_cli
from absa_cli.config.schema import TextSettings
from absa_cli.encoders import hub
from absa_cli.representations.transformer import Transformer
from absa_cli.support.errors import AbsaError

torch, transformers = map(pytest.importorskip, hub.LIBRARIES)
WORDS = "the staff room was were good rude dirty and but very".split()  # noqa: SIM905
TOKENS = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", *WORDS]
LENGTHS = (0, 1, 1, 4, 4, 4, 4, 9, 30, 200)
TEXTS = [" ".join(np.random.default_rng(n).choice(WORDS, size)) for n, size in enumerate(LENGTHS)]


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ABSA_CACHE", str(tmp_path / "cache"))


def saved(kind="bert", auto_class="AutoModel", dtype=torch.float32, **changes):
    """Every weight is random, so that one in the wrong place shows."""
    sizes = dict(hidden_size=32, num_hidden_layers=2, num_attention_heads=2)
    sizes["hidden_dim" if kind == "distilbert" else "intermediate_size"] = 48
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=len(TOKENS),
        max_position_embeddings=150,
        pad_token_id=1,
        **sizes,
        **changes,
    )
    torch.manual_seed(0)
    network, folder = getattr(transformers, auto_class).from_config(config), Path(kind).resolve()
    for name, weight in network.named_parameters():
        is_scale = "norm" in name.lower() and name.endswith("weight")
        torch.nn.init.normal_(weight, is_scale, 2 if "relative" in name else 0.15)
    with hub.quiet():
        network.to(dtype).save_pretrained(folder)
    transformers.BertTokenizer(vocab={t: n for n, t in enumerate(TOKENS)}).save_pretrained(folder)
    return folder


def fitted(texts=TEXTS, **options):
    representation = Transformer(device="cpu", **options)
    return representation.fit(representation.prepare(pd.DataFrame({"text": texts}), TextSettings()))


def vectors(representation, texts=TEXTS):
    prepared = representation.prepare(pd.DataFrame({"text": texts}), TextSettings())
    return representation.transform(prepared)


def assert_like_torch(**options):
    quick, exact = (vectors(fitted(precision=p, **options)) for p in ("auto", "float32"))
    errors = np.linalg.norm(quick - exact, axis=1) / np.linalg.norm(exact, axis=1)
    assert 1e-4 < errors.max() < 0.03


@pytest.mark.parametrize("kind", ["bert", "distilbert", "roberta", "xlm-roberta", "mpnet"])
def test_each_architecture_gives_torchs_vectors(kind):
    encoder = saved(kind, "AutoModelForSequenceClassification")
    assert fitted(encoder=encoder).parts_[0]["precision"] == "int8"
    assert_like_torch(encoder=encoder, pooling="first")


def test_half_precision_weights_and_inner_layers():
    encoder = saved(dtype=torch.float16)
    assert_like_torch(encoder=encoder, layer=1)
    inputs = (vectors(fitted(encoder=encoder, layer=0, precision=p)) for p in ("int8", "float32"))
    np.testing.assert_allclose(*inputs, atol=1e-5)
    with pytest.raises(AbsaError, match="has 2 layers"):
        fitted(encoder=encoder, layer=3)


def test_a_huge_feature_doesnt_drown_the_others():
    from safetensors.numpy import load_file, save_file

    file = saved() / "model.safetensors"
    weights = load_file(file)
    weights["embeddings.LayerNorm.weight"][0] *= 100
    weights["embeddings.LayerNorm.bias"][0] = 1000
    for part in ("query", "key", "value"):
        weights[f"encoder.layer.0.attention.self.{part}.weight"][:, 0] = 0
    # The feature also passes attention by, unrounded, so attention is made to outweigh it.
    weights["encoder.layer.0.attention.output.dense.weight"] *= 1e5
    save_file(weights, file, {"format": "pt"})
    assert_like_torch(encoder=file.parent, layer=1)


@pytest.mark.parametrize("kind", ["bert", "mpnet"])
def test_a_vector_is_the_same_in_any_batch(kind, monkeypatch):
    representation = fitted(encoder=saved(kind))
    together = vectors(representation)
    monkeypatch.setenv("ABSA_CACHE", "another")
    alone = np.vstack([vectors(representation, [text]) for text in TEXTS])
    np.testing.assert_array_equal(alone, together)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"kind": "electra"}, "architecture is electra"),
        ({"hidden_act": "relu"}, "activation is relu"),
        ({"dtype": torch.bfloat16}, "type BF16"),
    ],
)
def test_other_encoders_stay_in_torch(options, reason):
    encoder = saved(**options)
    assert fitted(encoder=encoder).parts_[0]["precision"] in ("bfloat16", "float32")
    with pytest.raises(AbsaError, match=reason):
        fitted(encoder=encoder, precision="int8")


def test_damaged_files_are_explained():
    file = saved() / "model.safetensors"
    for length in (file.stat().st_size // 2, 100, 0):
        file.write_bytes(file.read_bytes()[:length])
        with pytest.raises(AbsaError, match="cannot load the encoder"):
            fitted(encoder=file.parent)


def test_int8_on_a_gpu_is_refused():
    with pytest.raises(AbsaError, match="only on the processor"):
        Transformer(precision="int8", device="cuda").resources(TextSettings())


def test_a_model_keeps_its_precision_on_another_machine(monkeypatch, no_figures):
    representation = {"name": "transformer", "encoder": saved().name}
    config = {"dataset": "sample_en", "representation": representation, "model": "frnn_owa"}
    monkeypatch.setattr(hub, "best_device", lambda _: "cpu")
    run = absa_cli.run({**config, "evaluation": {"protocol": "holdout"}}, jobs=1)
    assert "int8" in (run.folder / "model/state.json").read_text(encoding="utf-8")
    here = absa_cli.predict(run, TEXTS)
    monkeypatch.setenv("ABSA_CACHE", "another")
    monkeypatch.setattr(hub, "best_device", lambda _: "cuda")
    pd.testing.assert_frame_equal(absa_cli.predict(run, TEXTS), here)


@pytest.mark.parametrize("precision", ["bfloat16", "float32"])
def test_a_model_saved_without_a_precision_stays_in_torch(precision, monkeypatch):
    encoder = saved()
    earlier = fitted(encoder=encoder)
    quick = vectors(earlier)
    del earlier.parts_[0]["precision"]
    monkeypatch.setattr(hub, "has_bfloat16", lambda _: precision == "bfloat16")
    expected = vectors(fitted(encoder=encoder, precision=precision))
    np.testing.assert_array_equal(vectors(earlier), expected)
    assert not np.array_equal(quick, expected)
