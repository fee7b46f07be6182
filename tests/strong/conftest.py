import string

import pytest

WORDS = "the is was but and good bad soup wine list staff room it very café we had"


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A BERT with random weights, which spells out the words that it doesn't know."""
    torch = pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    letters = [*string.ascii_lowercase, *string.digits]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *".,!'’", *letters]
    tokens += [*(f"##{letter}" for letter in letters), *WORDS.split()]
    folder = tmp_path_factory.mktemp("encoder")
    vocabulary = {token: number for number, token in enumerate(tokens)}
    transformers.BertTokenizer(vocab=vocabulary, strip_accents=False).save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(tokens),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=34,
        initializer_range=0.1,
    )
    transformers.BertModel(config).save_pretrained(folder)
    return folder
