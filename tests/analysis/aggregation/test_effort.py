import numpy as np
import pytest

import crowdagg_core as ca
from crowdagg_core.analysis.aggregation.ensemble import member
from crowdagg_core.analysis.aggregation.votes import votes_of
from crowdagg_core.support import progress


def test_many_categories_leave_out_the_tables_and_say_so():
    data = ca.simulate(ca.Crowd(600, 150, 0.0, 5, 0.3, 20, 8, random=2, gold_share=1.0)).data
    result = ca.aggregate(data, "auto")
    assert set(result.mixture) == {"spr", "agr", "bwa", "one-coin"}
    assert "models-left-out" in [note.code for note in result.notices]
    scores = ca.compare(data, ["spr", "auto"]).scores
    assert scores["auto"].accuracy >= scores["spr"].accuracy


def test_the_default_is_compared_on_large_data():
    data = ca.simulate(ca.Crowd(40_000, 5, 0.0, 5, 0.3, 120, 60, random=20, gold_share=0.0)).data
    result = ca.compare(data).results["auto"]
    assert result.converged and np.isclose(result.mixture["ebcc"], 0.2)


@pytest.mark.parametrize(("items", "starts"), [(1_999, 3), (2_000, 1)])
def test_ebcc_gets_one_start_from_ten_thousand_labels_and_can_be_resumed(monkeypatch, items, starts):
    votes = votes_of(ca.simulate(ca.Crowd(items, 3, labels_per_item=5)).data)
    assert len(votes.item) == 5 * items
    made, each = [], progress.each
    monkeypatch.setattr(progress, "each", lambda run, seeds: made.extend(seeds) or each(run, seeds))
    fit = member(votes, "ebcc", seed=0)
    assert len(made) == starts
    assert np.allclose(fit.by_subtype.sum(axis=2), fit.scores)
