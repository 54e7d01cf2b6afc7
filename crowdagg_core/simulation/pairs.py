"""Simulated pairwise choices."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import special

from crowdagg_core.support.arrays import Array


def simulated_choices(
    scores: Array, habits: Mapping[str, tuple[float, float]], pairs: int, seed: int, *, each_sees: float = 1.0
) -> pd.DataFrame:
    """A habit is a reliability, where 0 is random and -1 reversed, and log odds in favour of the left."""
    rng, parts = np.random.default_rng(seed), []
    a = rng.integers(len(scores), size=pairs)
    b = (a + rng.integers(1, len(scores), size=pairs)) % len(scores)
    names = np.array([f"system {number + 1:02}" for number in range(len(scores))])
    for annotator, (reliability, lean) in habits.items():
        seen = np.flatnonzero(rng.random(pairs) < each_sees)
        swapped = rng.random(len(seen)) < 0.5
        left, right = np.where(swapped, b[seen], a[seen]), np.where(swapped, a[seen], b[seen])
        wins = rng.random(len(seen)) < special.expit(reliability * (scores[left] - scores[right]) + lean)
        columns = {"prompt": seen, "annotator": annotator, "left": names[left], "right": names[right]}
        parts.append(pd.DataFrame(columns | {"winner": np.where(wins, "left", "right")}))
    return pd.concat(parts, ignore_index=True)
