import numpy as np
import pandas as pd
import pytest

from absa_cli.models.clusters.kmeans import KMeansClusters
from absa_cli.representations.lemma_vectors import EmbeddedLemmas, Lemmas
from absa_cli.text.tokens import Tokens

TIME, PRICE = ["luna", "saptamana", "zi"], ["ban", "leu", "pret", "reducere"]


def clustered(language, **options):
    tokens = Tokens.from_words([TIME + PRICE] * 5)
    rows = pd.DataFrame({"text": list("abcde"), "group": ""})
    words = np.array(sorted(TIME + PRICE), dtype=object)
    vectors = np.array([[word in TIME, word in PRICE] for word in words], dtype=float)
    texts = Lemmas(rows, tokens, tokens, tokens, {}, language, [])
    model = KMeansClusters(clusters=2, top=1, **options).fit(EmbeddedLemmas(texts, words, vectors))
    return {word for cluster in model.clusters_[""] for word in cluster["keys"]}


@pytest.mark.filterwarnings("ignore:Number of distinct clusters")
def test_words_of_time_and_the_users_own_are_left_out():
    assert clustered("ro") == set(PRICE)
    assert clustered("ro", generic_nouns="keep") == clustered("zz") == {*TIME, *PRICE}
    assert clustered("ro", leave_out=["Preț"]) == {"ban", "leu", "reducere"}
