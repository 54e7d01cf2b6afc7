"""How often a simulated annotator's fall is found, and how often steady annotators raise an alarm."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import special

import crowdagg_core as ca
from crowdagg_core.analysis.rounds.trends import trends
from crowdagg_core.support.arrays import Array

LABELS = 200
WHEN = np.linspace(0, 1, LABELS)


def _team(*accuracies: float | Array) -> Array:
    return np.array([np.broadcast_to(accuracy, LABELS) for accuracy in accuracies])


_SKILLS = np.array([[0.95], [0.9], [0.85], [0.75], [0.6]])
# Each gives the accuracy of five annotators on each item. In the falls, the first one falls.
FALLS = {
    "from 90% to 60% at half-time": _team(np.where(WHEN < 0.5, 0.9, 0.6), *[0.85] * 4),
    "from 90% to 60% in a straight line": _team(0.9 - 0.3 * WHEN, *[0.85] * 4),
}
STEADY = {
    "items stay alike": _SKILLS + 0 * WHEN,
    "all fall from 90% to 60%": _team(*[0.9 - 0.3 * WHEN] * 5),
    "all lose 8 points": _SKILLS - 0.08 * WHEN,
    "all lose 15 points": _SKILLS - 0.15 * WHEN,
    "all lose half their lead over chance": 1 / 3 + (_SKILLS - 1 / 3) * (1 - WHEN / 2),
    "the odds of an error rise sixfold": special.expit(special.logit(_SKILLS) - np.log(6) * WHEN),
}


def simulated(accuracy: Array, seed: int, *, gold: bool) -> ca.Annotations:
    rng = np.random.default_rng(seed)
    truth = rng.integers(3, size=LABELS)
    labels = np.where(
        rng.random(accuracy.shape) < accuracy, truth, (truth + rng.integers(1, 3, accuracy.shape)) % 3
    )
    annotator, item = np.indices(labels.shape).reshape(2, -1)
    table = pd.DataFrame(
        {
            "item": item,
            "annotator": [f"a{number}" for number in annotator],
            "label": np.array(list("xyz"))[labels.ravel()],
            "time": 1_700_000_000 + 600 * item,
        }
    )
    return ca.read(table, dict(enumerate(np.array(list("xyz"))[truth])) if gold else None)


def rate(accuracy: Array, holds: Callable[[pd.Series], bool], runs: int, *, gold: bool) -> float:
    tables = (trends(simulated(accuracy, seed, gold=gold)) for seed in range(runs))
    return float(np.mean([holds(table.set_index("annotator")["trend"]) for table in tables]))


def is_found(trend: pd.Series) -> bool:
    return trend["a0"] == "falls"


def is_alarm(trend: pd.Series) -> bool:
    return bool(trend.isin(["falls", "rises"]).any())


if __name__ == "__main__":
    for cases, outcome, holds in ((FALLS, "found", is_found), (STEADY, "alarm", is_alarm)):
        for name, accuracy in cases.items():
            with_gold, without = (rate(accuracy, holds, 300, gold=gold) for gold in (True, False))
            print(f"{name}: {outcome} in {with_gold:.0%} with gold, {without:.0%} without")
