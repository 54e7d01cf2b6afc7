import json

import pytest

import crowdagg_core as ca
from crowdagg_core.cli import main
from tests.support.data import listed_in


@pytest.mark.parametrize("entry", listed_in("formats/index.json", "file"))
def test_each_real_export_gives_its_counts_or_names_the_right_export(shared, entry, capsys):
    with pytest.raises(SystemExit) as stop:
        main(["inspect", str(shared / "formats" / entry["file"]), *entry["args"], "--json"])
    out, err = capsys.readouterr()
    if "_spans" in entry["file"]:  # the index lists these as dead ends for categories
        assert json.loads(out)["spans"] > json.loads(out)["items"] > 0
    elif entry["file"].startswith("deadend"):
        assert stop.value.code == 2
        assert "Export" in err or "worker-response" in err
    else:
        found = json.loads(out)
        assert [found[key] for key in ("items", "annotators", "annotations")] == [
            entry[key] for key in ("items", "annotators", "annotations")
        ]


def test_text_time_and_gold_come_along_and_addresses_do_not(shared):
    toloka = ca.read(shared / "formats/toloka_assignments.tsv")
    assert toloka.n_gold
    assert toloka.items.text is not None
    assert "expired" in " ".join(notice.text for notice in toloka.notices)
    appen = ca.read(shared / "formats/appen_full_report.csv", question="selected_answer")
    assert ca.rank(appen).table["median_seconds"].min() > 0
    assert not appen.annotators.attributes
    assert not appen.to_frame().astype(str).stack().str.fullmatch(r"\d+\.\d+\.\d+\.\d+").any()


def test_mace_gold_comes_by_position(shared):
    assert ca.compare(ca.read(shared / "formats/mace"), ["agr"]).table["correct"][0] == 746


def test_a_surveys_own_id_names_the_annotators_and_a_list_number_is_no_item(shared):
    data = ca.read(shared / "formats/qualtrics_responses.csv")
    assert (data.n_items, data.labels_in_use) == (300, ("1", "2", "3", "4"))
    assert data.n_annotators < 12
