"""What `run.json` must hold before anything in it is believed."""

from __future__ import annotations

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from absa_cli.config.schema import registered

TaskName = Annotated[str, registered("task")]


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True)


class _Design(_Strict, extra="forbid"):
    protocol: Annotated[str, registered("protocol")]
    test_size: float = Field(0.2, gt=0, lt=1)
    folds: int = Field(ge=2)
    repeats: int = Field(ge=1)
    interval: Literal["corrected", "plain"]
    confidence: float = Field(gt=0, lt=1)
    resamples: int = Field(ge=1, le=100_000)
    seed: int = Field(ge=0)


class _Config(_Strict):
    dataset: dict[str, Any]
    method: dict[str, dict[str, Any]] | None
    stages: list[dict[str, Any]]


class _Variant(_Strict):
    fit: str | None = None
    axes: dict[str, str]
    data: str
    cohort: str
    split: str
    fingerprint: str | None = None
    train_rows: int | None = None
    commonest: list[str] = []
    unseeded: str = ""
    config: _Config
    error: str | None = None
    fits: list[dict[str, Any]] = []
    columns: list[str] = []
    artifacts: dict[str, list[str]] = {}


class _Giveaway(_Strict):
    column: str
    label: str
    tested: int = Field(gt=0)
    found: int = Field(gt=0)
    right: int


class _Data(_Strict):
    name: str
    language: str
    unit: str
    credits: list[str]
    read: int
    rows: int
    dropped: dict[str, int]
    notes: dict[str, int]
    classes: dict[str, int]
    duplicates: int
    conflicts: int
    test_read: int
    test_rows: int
    warnings: list[str] = []
    text_columns: list[str] = []
    giveaways: list[_Giveaway] = []


class _Hardware(_Strict):
    system: str
    cores: int


class RecordSchema(_Strict):
    format: int
    absa: str
    name: str
    title: str
    task: TaskName
    status: Literal["running", "complete", "failed"]
    fingerprint: str
    design: _Design
    metric: str
    variants: dict[str, _Variant] = Field(min_length=1)
    data: dict[str, _Data]
    hardware: _Hardware
    seconds: dict[str, float]
    inputs: dict[str, str] = {}
    checksums: dict[str, str] = {}

    @model_validator(mode="after")
    def _data_is_described(self) -> Self:
        if any(variant.data not in self.data for variant in self.variants.values()):
            raise ValueError("a variant's data isn't described")
        return self
