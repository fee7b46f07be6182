"""Fine-tuning DistilBERT, beside the `Trainer` of transformers, on all cores.

Both sides train for the same epochs, in bfloat16 where the processor has it, and are scored on the
same dev rows after each epoch. One ratio is of the time until each first reaches the lower of
their two best scores. That moves by whole epochs, so the other ratio is of all the epochs.
"""

import json
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from unittest import mock

import joblib
import numpy as np
import pandas as pd

from absa_cli.encoders import hub
from benchmarks.harness import Comparison, Measure, measure
from benchmarks.processor import HELD, instructions

ENCODER, LAYERS = "distilbert/distilbert-base-uncased", 6
TRAINING_TEXTS, DEV_TEXTS, EPOCHS, BATCH, RATE = 800, 500, 3, 16, 5e-5


def comparisons() -> Iterator[Comparison]:
    for task, rows in _tasks().items():
        texts = rows["text"].drop_duplicates().sample(TRAINING_TEXTS + DEV_TEXTS, random_state=0)
        parts = [rows[rows["text"].isin(t)] for t in (texts[DEV_TEXTS:], texts[:DEV_TEXTS])]
        own, peer = (
            [measure(side, *parts, n) for n in (0, LAYERS // 2)] for side in (ours, trainer)
        )
        yield from _two_ways(task, "Trainer", own[0], peer[0])
        yield from _two_ways(f"{task}, half frozen", "Trainer", own[1], peer[0])
        yield from _two_ways(f"{task}, half frozen", "Trainer, half frozen", own[1], peer[1])


def _two_ways(work: str, peer: str, *sides: Measure) -> Iterator[Comparison]:
    curves = [np.array(json.loads(side.quality)) for side in sides]
    goal = min(curve[:, 1].max() for curve in curves)
    reached = [_until(side, curve, goal) for side, curve in zip(sides, curves, strict=True)]
    yield Comparison(f"{work}, to the same score", peer, *reached)
    whole = [
        replace(side, seconds=curve[-1, 0], quality=f"{curve[:, 1].max():.3f}")
        for side, curve in zip(sides, curves, strict=True)
    ]
    yield Comparison(f"{work}, all epochs", peer, *whole)


def _in_bfloat16() -> bool:
    return hub.has_bfloat16("cpu") and instructions() != HELD


def _until(side: Measure, curve: np.ndarray, goal: float) -> Measure:
    seconds, accuracy = curve[np.argmax(curve[:, 1] >= goal)]
    return replace(side, seconds=seconds, quality=f"{accuracy:.3f}")


def _tasks() -> dict[str, pd.DataFrame]:
    """SemEval-2014's training aspects, and its sentences whose aspects have one polarity."""
    from absa_cli.config.dataset import Dataset
    from absa_cli.datasets.loading import load_corpus

    rows = load_corpus(Dataset(name="semeval14_restaurants")).rows.query("part == 'train'")
    agreed = rows[rows.groupby("text")["label"].transform("nunique") == 1]
    return {
        "aspect polarity": rows[["text", "term", "start", "end", "label"]],
        "sentence polarity": agreed.drop_duplicates("text")[["text", "label"]],
    }


def ours(training: pd.DataFrame, dev: pd.DataFrame, frozen: int) -> dict[str, Any]:
    import transformers

    from absa_cli.config.schema import TextSettings
    from absa_cli.models.finetune.base import Examples
    from absa_cli.models.finetune.classifier import FinetunedClassifier
    from absa_cli.representations.raw import Texts

    curve, quality = [], Examples.quality

    def noted(*arguments: Any) -> Any:
        result = quality(*arguments)
        curve.append((time.perf_counter() - started, result[0]))
        return result

    def part(rows: pd.DataFrame) -> tuple[Texts, list[str]]:
        return Texts(rows.drop(columns="label"), TextSettings()), rows["label"].tolist()

    options = {"epochs": EPOCHS, "batch_size": BATCH, "learning_rate": RATE}
    precision = "bfloat16" if _in_bfloat16() else "float32"
    model = FinetunedClassifier(
        encoder=ENCODER, frozen_layers=frozen, precision=precision, **options
    )
    assert transformers.DistilBertModel  # imported before the clock starts, as the peer's is
    started = time.perf_counter()
    with mock.patch.object(Examples, "quality", noted):
        model.fit(*part(training), dev=part(dev))
    return {"quality": json.dumps(curve)}


def trainer(training: pd.DataFrame, dev: pd.DataFrame, frozen: int) -> dict[str, Any]:
    """An aspect is a pair of texts, its sentence and its term. Each step has as many as ours."""
    import torch
    import transformers

    torch.set_num_threads(joblib.cpu_count())
    classes, curve = sorted(set(training["label"])), []

    def part(rows: pd.DataFrame) -> list[dict[str, Any]]:
        inputs = rows[["text", "term"] if "term" in rows else ["text"]].to_numpy()
        labels = map(classes.index, rows["label"])
        return [{**tokenizer(*x), "labels": y} for x, y in zip(inputs, labels, strict=True)]

    def note(predicted: Any) -> dict[str, float]:
        accuracy = np.mean(predicted.predictions.argmax(axis=1) == predicted.label_ids)
        curve.append((time.perf_counter() - started, accuracy))
        return {}

    folder, network_class = (
        hub.HubModel(ENCODER).fetch(),
        transformers.DistilBertForSequenceClassification,
    )
    with hub.quiet(), tempfile.TemporaryDirectory() as out:
        settings = transformers.TrainingArguments(
            out,
            num_train_epochs=EPOCHS,
            per_device_train_batch_size=round(BATCH * len(training) / TRAINING_TEXTS),
            per_device_eval_batch_size=64,
            learning_rate=RATE,
            warmup_steps=0.1,
            train_sampling_strategy="group_by_length",
            optim="adamw_torch_fused",
            bf16=_in_bfloat16(),
            use_cpu=True,
            eval_strategy="epoch",
            save_strategy="no",
        )
        trainer_class, started = transformers.Trainer, time.perf_counter()
        transformers.set_seed(0)
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        network = network_class.from_pretrained(folder, num_labels=len(classes))
        if frozen:
            network.distilbert.embeddings.requires_grad_(False)
            network.distilbert.transformer.layer[:frozen].requires_grad_(False)
        fitting = trainer_class(
            network,
            settings,
            train_dataset=part(training),
            eval_dataset=part(dev),
            processing_class=tokenizer,
            compute_metrics=note,
        )
        for reporter in (transformers.PrinterCallback, transformers.ProgressCallback):
            fitting.remove_callback(reporter)
        fitting.train()
    return {"quality": json.dumps(curve)}
