import pandas as pd
import pytest

from absa_cli.config.schema import TextSettings
from absa_cli.representations.annotated import AnnotatedText


@pytest.fixture(scope="session")
def annotated():
    """Texts as a model gets them. Keywords are further columns, or `settings`."""

    def build(texts, settings=TextSettings(), **columns):
        names = [str(number) for number in range(len(texts))]
        rows = pd.DataFrame({"text": texts, "id": names, "review": names, "group": "", **columns})
        return AnnotatedText().prepare(rows, settings)

    return build
