import os

import pytest


def pytest_collection_modifyitems(items):
    if not os.environ.get("ABSA_DATA_MIRROR"):
        skip = pytest.mark.skip(reason="needs public data: set ABSA_DATA_MIRROR")
        for item in items:
            if item.get_closest_marker("public_data"):
                item.add_marker(skip)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests never read or fill the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ABSA_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    """Every test works in an empty folder of its own."""
    monkeypatch.chdir(tmp_path)
