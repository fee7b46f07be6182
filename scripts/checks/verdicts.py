"""Seeded files of planted complaints, and how often a summary gives them a verdict."""

import numpy as np
import pandas as pd

from absa_cli.summary.findings import judged_contrasts
from absa_cli.summary.shares import ALL

FILES = 500
RATES = np.array([0.1, 0.3, 0.2, 0.15, 0.08, 0.05, 0.03, 0.02, 0.01, 0.005])


def verdicts(seed, sizes, branch_effects=None, rise=0.0, compare=None):
    """The lines with a verdict. `sizes` has the reviews of each period (down) and branch."""
    sizes, random = np.array(sizes), np.random.default_rng(seed)
    period, branch = np.divmod(np.repeat(np.arange(sizes.size), sizes.ravel()), sizes.shape[1])
    chances = np.tile(RATES, (len(period), 1))
    chances[:, 0] += rise * (period == len(sizes) - 1)
    if branch_effects:
        chances *= np.array(branch_effects)[branch, None]
    # An unhappy writer complains of several things, so the aspects aren't independent.
    mood = random.choice([0.5, 1.5], (len(period), 1))
    complains = pd.DataFrame(random.random(chances.shape) < chances * mood).add_prefix("aspect")
    groups = branch.astype(str) if sizes.shape[1] > 1 else ALL
    reviews = pd.DataFrame(
        {"group": groups, "subgroup": ALL, "period": (2001 + period).astype(str)}
    )
    answers = judged_contrasts(complains, reviews, "year" if len(sizes) > 1 else None, compare)
    if branch_effects:
        del answers["groups"]  # those differences are real
    lines = pd.concat(table.assign(question=name) for name, table in answers.items())
    return lines[lines["verdict"] != "not shown"]


NO_CHANGE = {
    "2 periods of 1,000 reviews": dict(sizes=[[1000]] * 2),
    "12 periods of 300": dict(sizes=[[300]] * 12),
    "30 equal branches of 20 to 600 reviews": dict(sizes=[np.geomspace(20, 600, 30).astype(int)]),
    "4 periods, 5 equal branches and a comparison": dict(sizes=[[200] * 5] * 4, compare=("0", "1")),
    "5 good branches join 5 bad ones": dict(
        sizes=[[200] * 5 + [0] * 5, [100] * 5 + [300] * 5], branch_effects=[2] * 5 + [0.3] * 5
    ),
    "reviews shift from a bad branch to a good one": dict(
        sizes=[[900, 100], [500, 500], [100, 900]], branch_effects=[2, 0.3]
    ),
}
RISE = {
    "2 periods of 1,000 reviews": dict(sizes=[[1000]] * 2),
    "4 periods of 1,000, in 10 branches": dict(sizes=[[100] * 10] * 4),
}


def share_with_a_verdict(files, design):
    return np.mean([len(verdicts(seed, **design)) > 0 for seed in range(files)])


def share_that_find_the_rise(files, design):
    found = "question == 'trends' and aspect == 'aspect0' and verdict == 'higher'"
    return np.mean(
        [len(verdicts(seed, rise=0.1, **design).query(found)) > 0 for seed in range(files)]
    )


def table() -> pd.DataFrame:
    lines = [("no change", name, share_with_a_verdict(FILES, d)) for name, d in NO_CHANGE.items()]
    lines += [("rise", name, share_that_find_the_rise(FILES, d)) for name, d in RISE.items()]
    return pd.DataFrame(lines, columns=["planted", "design", "share"])
