"""The content of `run.json`."""

from __future__ import annotations

import platform
from collections import Counter
from datetime import UTC, datetime
from itertools import product
from typing import Any

import joblib
import numpy as np
import psutil

from absa_cli import __version__
from absa_cli.datasets.fields import LABELS
from absa_cli.datasets.loading import completed
from absa_cli.datasets.opinions import labels_of
from absa_cli.models.base import Classifier
from absa_cli.runs.fingerprints import LIBRARIES, files_named
from absa_cli.runs.folder import RUN_FORMAT
from absa_cli.runs.giveaways import giveaways
from absa_cli.runs.planning import Plan, Variant
from absa_cli.runs.unseeded import unseeded_warning
from absa_cli.support.hashing import file_sha256, versions_of


def new_record(plan: Plan) -> dict[str, Any]:
    experiment = plan.experiment
    by_data = {variant.corpus.hash + _parts(variant): variant for variant in plan.variants.values()}
    inputs = [experiment.file, *(variant.setup.model_dump() for variant in plan.variants.values())]
    return {
        "format": RUN_FORMAT,
        "absa": __version__,
        "name": experiment.name,
        "title": experiment.title,
        "task": plan.task.name,
        "status": "running",
        "fingerprint": plan.fingerprint,
        "started": datetime.now(UTC).isoformat(timespec="seconds"),
        "design": plan.protocol.record(),
        "metric": plan.metric,
        "published": [figure.model_dump(exclude_defaults=True) for figure in experiment.published],
        "variants": {name: _variant_facts(each, plan) for name, each in plan.variants.items()},
        "data": {key: data_facts(variant, plan) for key, variant in by_data.items()},
        "libraries": {"python": platform.python_version(), **versions_of(LIBRARIES)},
        "hardware": {
            "system": f"{platform.system()} {platform.machine()}",
            "cores": joblib.cpu_count(),
            "memory_gb": round(psutil.virtual_memory().total / 1e9, 1),
        },
        "seconds": {},
        "inputs": {str(file): file_sha256(file) for file in sorted(set(files_named(inputs)))},
        "checksums": {},
    }


def _parts(variant: Variant) -> str:
    """What tells apart the variants of one fit."""
    return variant.test + (f"/train={variant.size}" if variant.size else "")


def _variant_facts(variant: Variant, plan: Plan) -> dict[str, Any]:
    facts = {
        "fit": variant.fit,
        "axes": plan.experiment.axes[variant.fit] | variant.folds[0].axes(variant.test),
        "data": variant.corpus.hash + _parts(variant),
        "cohort": variant.corpus.cohort + _parts(variant),
        "split": variant.split,
        "fingerprint": variant.fingerprint,
        "train_rows": round(float(np.mean([len(fold.train) for fold in variant.folds]))),
        "config": variant.setup.model_dump(),
        "unseeded": unseeded_warning(variant),
    }
    if "label" in variant.corpus.rows:
        codes, classes = variant.corpus.rows["label"].factorize(sort=True)
        facts["commonest"] = [classes[np.bincount(codes[f.train]).argmax()] for f in variant.folds]
    return facts


def _warnings(variant: Variant, plan: Plan) -> list[str]:
    found = plan.protocol.warnings(variant.corpus.rows)
    alike = [each for each in plan.variants.values() if each.corpus.cohort == variant.corpus.cohort]
    saved = [each.learner for each in alike if each.name in plan.savable]
    calibrated = any(isinstance(m, Classifier) and m.calibrates for x in saved for m in x.models())
    chooses = calibrated or any(each.learner.reads_dev for each in alike)
    # It isn't refused: the key enters `split`, by which this run compares with one that reads it.
    if variant.setup.dataset.dev and not chooses:
        found.append("No model here chooses anything on the dev set, and none trains on it.")
    return found


def data_facts(variant: Variant, plan: Plan) -> dict[str, Any]:
    """What the report says of the rows that the variant is fitted and scored on."""
    protocol, named = plan.protocol, "test" in variant.corpus.rows
    facts = variant.corpus.summary(variant.test) if named else variant.corpus.summary()
    if warnings := _warnings(variant, plan):
        facts["warnings"] = warnings
    if len(columns := completed(plan.task.dataset(variant.setup)).text or []) > 1:
        facts |= {"text_columns": columns, "giveaways": giveaways(variant, columns)}
    if protocol.scores_training_rows:
        return facts
    first_repeat = [fold for fold in variant.folds if fold.repeat == 0]
    if not protocol.keeps_families:
        facts["tested"] = sum(len(fold.tests[variant.test]) for fold in first_repeat)
        facts["on_both_sides"] = variant.texts_on_both_sides()
    if "label" in variant.corpus.rows:
        labels = variant.corpus.rows["label"]
        untrained: Counter[str] = Counter()
        for fold in first_repeat:
            tested = labels.iloc[fold.tests[variant.test]]
            untrained.update(tested[~tested.isin(labels.iloc[fold.train].unique())])
        facts["untrained"] = dict(untrained)
    elif variant.corpus.fields and variant.learner.reads_labels:
        rows, unknown = variant.corpus.rows, Counter[str]()
        for fold, field in product(first_repeat, set(LABELS) & set(variant.corpus.fields)):
            known = labels_of(rows.iloc[fold.train], field)
            asked = labels_of(rows.iloc[fold.tests[variant.test]], field)
            unknown.update({label: n for label, n in asked.items() if label not in known})
        facts["untrained_opinions"] = dict(sorted(unknown.items()))
    return facts
