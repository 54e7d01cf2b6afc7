from dataclasses import replace

import numpy as np
import pytest

import crowdagg_core as ca
from crowdagg_core.model.building import with_rows
from crowdagg_core.model.tables import Items, Rows

RUNS, ITEMS = 1_000, 100


def estimates(data):
    found = {key: coefficient.estimate for key, coefficient in ca.reliability(data).coefficients.items()}
    return found | {"cohen": ca.pair_agreement(data, *data.annotators.names[:2])[0]}


@pytest.mark.parametrize(
    ("scale", "accuracy", "filled"), [("nominal", 0.8, 0.8), ("ordinal", 0.7, 1), ("interval", 0.7, 0.8)]
)
def test_95_percent_intervals_cover_the_true_value(scale, accuracy, filled):
    """The truth is the value on all runs together, 100,000 items."""
    everything = ca.simulate(
        ca.Crowd(RUNS * ITEMS, 3, 0.4, difficulty=0.5, careful=4, accuracy=accuracy), ("1", "2", "3")
    ).data
    # The first two label everything, so that Cohen's κ has its 100 items too.
    kept = np.random.default_rng(0).random(len(everything.rows)) < filled
    rows = everything.rows.take(kept | (everything.rows.annotator < 2))
    truth = estimates(replace(with_rows(everything, rows), scale=scale))
    template = replace(everything, items=Items.without_gold(everything.items.names[:ITEMS]), scale=scale)
    covered = dict.fromkeys(truth, 0)
    for part in np.split(np.arange(len(rows)), np.searchsorted(rows.item, np.arange(1, RUNS) * ITEMS)):
        sample = with_rows(template, Rows(rows.item[part] % ITEMS, rows.annotator[part], rows.label[part]))
        for key, estimate in estimates(sample).items():
            covered[key] += estimate.low <= truth[key].value <= estimate.high
    assert not {key: count for key, count in covered.items() if not 0.92 <= count / RUNS <= 0.98}
