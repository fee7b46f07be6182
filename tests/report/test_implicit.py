import csv
import json
import re
from collections import Counter
from pathlib import Path

import pytest

import absa_cli

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.public_data
@pytest.mark.usefixtures("no_figures")
def test_a_group_without_unwritten_terms_is_said_to_be_left_out(write):
    lines = [
        {"text": f"{text} Says {shop}.", "shop": shop, "aspects": terms}
        for shop, unwritten in {"a": ["price"], "b": ["price"], "c": []}.items()
        for text, terms in {"The price is good.": ["price"], "It is costly.": unwritten}.items()
    ]
    path = write("own.jsonl", "\n".join(map(json.dumps, lines)))
    config = {
        "task": "extraction",
        "dataset": {"path": path, "group": "shop"},
        "model": "kbae",
        "evaluation": {"protocol": "leave_group_out", "metric": "implicit_precision"},
        "save": "none",
    }
    report = absa_cli.write_report(absa_cli.run(config, out="run", jobs=1))
    assert "Only 2 of the 3 groups have such terms" in report
    assert "| kbae | 2 | 2 | 2 | 2 |" in report


def test_the_manual_quotes_the_counts_of_the_labelled_sample():
    sample = (ROOT / "results/reference/kbae_implicit_sample.csv").read_text(encoding="utf-8")
    rows = list(csv.DictReader(sample.splitlines()))
    drawn = Counter(row["variant"] for row in rows)
    right = Counter(row["variant"] for row in rows if row["model_label"] == "right")
    page = (ROOT / "docs/kbae.md").read_text(encoding="utf-8")
    quoted = dict(re.findall(r"<!--(\w+)--> \|.* (\d+ of \d+) \|", page))
    assert quoted == {name: f"{right[name]} of {count}" for name, count in drawn.items()}
