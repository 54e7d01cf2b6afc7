"""Files of spans that are easily taken for something else."""

import json

import pytest

import crowdagg_core as ca

TEXTS = "item,text\n1,Anna went to New York.\n2,Bob went to Rome.\n"


@pytest.fixture
def read(tmp_path):
    def read(files, **options):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content, encoding="utf-8")
        return ca.read(tmp_path, **options)

    return read


def labels(data):
    return sorted(data.categories.named(data.rows.label))


def marked(data):
    return [data.items.text[0].as_py()[row.start : row.end] for row in ca.aggregate(data).labels.itertuples()]


def test_doccano_counts_an_emoji_as_two(read):
    line = json.dumps({"id": 1, "text": "😊😊 Anna went home", "label": [[5, 9, "PER"]], "Comments": []})
    assert labels(read({"a.jsonl": line, "b.jsonl": line})) == ["3-7 PER"] * 2


@pytest.mark.parametrize("options", [{}, {"label": "ner"}])
def test_the_label_column_may_have_any_title(read, options):
    spans = "item,annotator,start,end,ner\n1,a,0,4,PER\n1,b,0,4,LOC\n"
    assert labels(read({"texts.csv": TEXTS, "spans.csv": spans}, **options)) == ["0-4 LOC", "0-4 PER"]


def argilla(start, end):
    def record(number):
        answers = {"q": "xy"[number % 2], "s": [{"start": start, "end": end, "label": "PER"}]}
        return {
            "id": str(number),
            "fields": {"prompt": "Please tell me at length who went home", "response": "Anna went home"},
            "responses": {
                key: [{"value": value, "user_id": u} for u in "ab"] for key, value in answers.items()
            },
        }

    return {"records.json": json.dumps([record(number) for number in range(4)])}


def test_spans_go_to_the_field_that_they_fit(read):
    assert read(argilla(0, 4), question="s").items.text[0].as_py() == "Anna went home"


def test_spans_that_fit_nothing_stop_no_other_question(read):
    assert set(labels(read(argilla(0, 400), question="q"))) == {"x", "y"}
    with pytest.raises(ca.CrowdaggError, match="400"):
        read({}, question="s")


def test_times_with_one_repeat_are_no_spans(read):
    rows = "".join(f"i{i},{a},{'xy'[i % 2]},{i},{i + 5}\n" for i in range(9) for a in "abc")
    assert read({"spanish.csv": f"item,annotator,label,start,end\n{rows}i1,a,x,50,55\n"}).kind == "category"


def test_a_later_batch_replaces_a_reading(read):
    spans = "item,annotator,start,end,label,batch\n1,a,0,4,PER,r1\n1,b,0,4,LOC,r1\n1,a,0,4,LOC,r2\n"
    assert labels(read({"texts.csv": TEXTS, "spans.csv": spans})) == ["0-4 LOC"] * 2


def test_conll_beside_gold_keeps_every_column(read):
    data = read({"crowd.conll": "Word B-PER O B-LOC\nwent O O O\n", "gold.conll": "Word B-PER\nwent O\n"})
    assert (data.n_annotators, data.n_gold) == (3, 1)


def test_conll_in_a_folder_per_annotator(read):
    data = read({f"{who}/{name}.conll": f"{name} B-PER\nwent O\n" for who in ("ann", "bob") for name in "xy"})
    assert (list(data.annotators.names), data.n_items) == (["ann", "bob"], 2)


def test_brat_folders_under_projects(read):
    files = {}
    for folder in ("p/a", "p/b", "q/a", "q/b"):
        files |= {f"{folder}/d.txt": f"Anna went {folder[0]}", f"{folder}/d.ann": "T1\tPER 0 4\tAnna\n"}
    data = read(files)
    assert (list(data.annotators.names), data.n_items) == (["a", "b"], 2)


def test_a_rejected_span_stays_rejected_when_edges_are_forgiven(read):
    data = read(
        {"texts.csv": TEXTS, "spans.csv": "item,annotator,start,end,label\n1,a,13,22,LOC\n1,b,13,22,LOC\n"}
    )
    assert list(ca.aggregate(ca.View(forgive_edges=True).apply(data)).labels["label"]) == ["LOC"]
    ruled = ca.View(rulings=[("1", "{13-22 LOC=0}")], forgive_edges=True).apply(data)
    assert "LOC" not in list(ca.aggregate(ruled).labels["label"])


@pytest.mark.parametrize("start", [9, 10])
def test_a_line_end_may_count_as_one_or_two(read, start):
    spans = f"item,annotator,start,end,label\n1,a,{start},{start + 3},PER\n1,b,{start},{start + 3},PER\n"
    data = read({"texts.csv": 'item,text\r\n1,"Line one\r\nEve left Rome today."\r\n', "spans.csv": spans})
    assert marked(data) == ["Eve"]


def test_brat_with_windows_line_ends(read):
    files = {"d.txt": "Line one\r\nEve left.", "d.ann": "T1\tPER 10 13\tEve\r\n"}
    data = read({f"{who}/{name}": content for who in "ab" for name, content in files.items()})
    assert marked(data) == ["Eve"]
