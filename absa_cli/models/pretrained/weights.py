"""The shipped adapter, and the hub encoder that it was trained on."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

from safetensors import safe_open

from absa_cli.encoders.checkpoints import NotCovered
from absa_cli.encoders.hub import HubModel
from absa_cli.encoders.quantized import QuantizedEncoder, tokenizer_in
from absa_cli.support.errors import MissingResource

ADAPTER = Path(__file__).with_name("adapter.safetensors")
MOST_TOKENS = 128  # of one sentence, as in training
_LOADING = Lock()


@dataclass(frozen=True)
class Encoder:
    """The resource: the encoder that an adapter's file names, at the revision that it names."""

    adapter: Path = ADAPTER

    @property
    def on_hub(self) -> HubModel:
        with safe_open(self.adapter, "np") as file:
            named = file.metadata()
        return HubModel(named["encoder"], named["revision"])

    def missing(self) -> str | None:
        lack = self.on_hub.missing()
        return lack and f"{lack} (480 MB). Get it with: absa fetch pretrained"

    def fetch(self) -> Path:
        try:
            return self.on_hub.files()
        except MissingResource:
            raise MissingResource(
                f"the model `pretrained` needs the encoder {self.on_hub.name} (480 MB), "
                "which isn't on this machine, and the model hub can't be reached",
                "Connect, and run `absa fetch pretrained`. Or run that on another machine, and "
                "copy its ~/.cache/huggingface/hub (or the folder of HF_HOME) to this one.",
            ) from None


def loaded_encoder(adapter: Path | None) -> QuantizedEncoder:
    """With an adapter it finds opinions. Without, its states say what words mean."""
    with _LOADING:  # or each thread would load its own
        return _encoder(adapter)


@cache
def _encoder(adapter: Path | None) -> QuantizedEncoder:
    folder = Encoder(adapter or ADAPTER).fetch()
    try:
        return QuantizedEncoder(folder, adapter)
    except NotCovered as reason:
        raise MissingResource(
            f"the encoder of `pretrained` is damaged: {reason}",
            f"Delete its folder {folder.parents[1]}, and run `absa fetch pretrained`.",
        ) from None


@cache
def loaded_tokenizer() -> Any:
    return tokenizer_in(Encoder().fetch())
