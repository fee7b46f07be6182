import pandas as pd
import pytest

from absa_cli.config.schema import TextSettings
from absa_cli.models.finetune.classifier import FinetunedClassifier
from absa_cli.representations.raw import Texts
from absa_cli.support.errors import AbsaError

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
frozen = pytest.importorskip("absa_cli.models.finetune.frozen")

IDS = torch.tensor([[5, 6, 7, 8], [9, 5, 1, 1], [7, 7, 6, 1]])


def encoder(kind):
    sizes = dict(hidden_size=8, num_hidden_layers=3, num_attention_heads=2, intermediate_size=8)
    config = transformers.AutoConfig.for_model(kind, vocab_size=10, initializer_range=0.5, **sizes)
    torch.manual_seed(0)
    return transformers.AutoModel.from_config(config).eval()


def states(network, ids):
    return network(input_ids=ids, attention_mask=(ids != 1).long()).last_hidden_state[ids != 1]


def counted_passes(network):
    passes = []
    name = next(name for name, _ in network.named_modules() if name.endswith("layer.0"))
    network.get_submodule(name).register_forward_hook(lambda *_: passes.append(1))
    return passes


@pytest.mark.parametrize("kind", frozen.PLAIN_STACKS)
def test_kept_states_give_the_whole_encoders_output_in_another_batch(kind):
    whole = encoder(kind)
    expected, names = states(whole, IDS[[2, 1], :3]), list(whole.state_dict())
    shortened, passes = frozen.FrozenLayers(whole, 2), counted_passes(whole)
    states(shortened, IDS)
    found = states(shortened, IDS[[2, 1], :3])
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)
    assert len(passes) == 1
    assert list(whole.state_dict()) == names

    found.sum().backward()
    learning = {name for name, weight in whole.named_parameters() if weight.grad is not None}
    assert learning == {name for name in names if ".layer.2." in name}


def test_past_the_memory_limit_the_states_are_computed_again(monkeypatch):
    monkeypatch.setattr(frozen, "MOST_BYTES", 1)
    whole = encoder("bert")
    shortened, passes = frozen.FrozenLayers(whole, 2), counted_passes(whole)
    torch.testing.assert_close(states(shortened, IDS), states(shortened, IDS))
    assert len(passes) == 2


@pytest.mark.parametrize(
    ("kind", "count", "message"), [("bert", 3, "one must learn"), ("albert", 1, "can't be frozen")]
)
def test_what_cannot_be_frozen_is_refused(kind, count, message):
    with pytest.raises(AbsaError, match=message):
        frozen.FrozenLayers(encoder(kind), count)


def test_a_fit_moves_only_the_layers_above_the_frozen_ones(tiny_encoder, tmp_path):
    transformers.AutoTokenizer.from_pretrained(tiny_encoder).save_pretrained(tmp_path)
    config = transformers.AutoConfig.from_pretrained(tiny_encoder, num_hidden_layers=2)
    first = transformers.AutoModel.from_config(config)
    first.save_pretrained(tmp_path)
    texts = Texts(pd.DataFrame({"text": ["good soup", "very bad soup"] * 4}), TextSettings())
    options = dict(epochs=2, validation=0, cores=1, device="cpu", precision="float32")
    model = FinetunedClassifier(encoder=tmp_path, frozen_layers=1, **options)
    model.fit(texts, ["good", "bad"] * 4).write_files(tmp_path / "fitted")
    fitted = transformers.AutoModel.from_pretrained(tmp_path / "fitted").state_dict()
    moved = [name for name, weight in first.state_dict().items() if not weight.equal(fitted[name])]
    assert moved and all(".layer.1." in name for name in moved)
