"""Get spaCy's English model and NLTK's corpora: from their makers, or else from conda-forge."""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

from absa_cli.datasets.downloads import NltkCorpus, sources
from absa_cli.support.cache import cache_folder
from absa_cli.support.errors import MissingResource
from absa_cli.support.files import atomic

SPACY_MODEL, SPACY_MODEL_VERSION = "en_core_web_sm", "3.8.0"


@contextmanager
def from_conda_forge(package: str) -> Iterator[Path]:
    """A folder that holds the package's files."""
    tool = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if tool is None:
        sys.exit(f"Cannot download {package}; with micromamba or conda, conda-forge supplies it.")
    with tempfile.TemporaryDirectory() as folder:
        prefix = Path(folder, "prefix")
        channel = ["--override-channels", "-c", "conda-forge", "--no-deps"]
        subprocess.run([tool, "create", "-y", "-q", "-p", prefix, *channel, package], check=True)
        yield prefix


def spacy() -> None:
    if find_spec(SPACY_MODEL):
        return
    name = f"{SPACY_MODEL}-{SPACY_MODEL_VERSION}"
    with suppress(subprocess.SubprocessError):
        download = [sys.executable, "-m", "spacy", "download", name, "--direct"]
        subprocess.run(download, check=True, capture_output=True, timeout=120)
        return
    with from_conda_forge(f"spacy-model-{SPACY_MODEL}={SPACY_MODEL_VERSION}") as prefix:
        record = next(prefix.rglob(f"{name}.dist-info"))
        for folder in (record, record.with_name(SPACY_MODEL)):
            target = Path(sysconfig.get_path("purelib"), folder.name)
            shutil.copytree(folder, target, dirs_exist_ok=True)


def nltk() -> None:
    corpora = [
        NltkCorpus(name)
        for name, source in sources().items()
        if any(file["url"].startswith("nltk:") for file in source["files"].values())
    ]
    for corpus in corpora:
        with suppress(MissingResource):
            corpus.fetch()
    if not (absent := [corpus for corpus in corpora if corpus.missing()]):
        return
    with from_conda_forge("nltk_data") as prefix:
        for corpus in absent:
            found = min(prefix.glob(f"**/corpora/{corpus.name}*"), key=lambda path: len(path.name))
            with atomic(cache_folder() / "data/nltk_data/corpora" / found.name) as scratch:
                shutil.copytree(found, scratch) if found.is_dir() else shutil.copy(found, scratch)
                # NLTK refuses to read files that other accounts could write, as conda's are.
                for path in [scratch, *scratch.rglob("*")]:
                    path.chmod(0o755 if path.is_dir() else 0o644)
            corpus.fetch()


if __name__ == "__main__":
    for wanted in sys.argv[1:]:
        {"spacy": spacy, "nltk": nltk}[wanted]()
