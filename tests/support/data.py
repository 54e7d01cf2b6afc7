"""Small data sets, and where the large ones are."""

import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import crowdagg_core as ca

ROOT = Path(__file__).parents[2]
SHARED = Path(os.environ.get("CROWDAGG_SHARED") or ROOT.parent / "shared")
HOSTILE = ["None", "NA", "+", "<b>x</b>", "2020-01", "=1+1", "<script>alert(1)</script>", "![x](y)", "007"]


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def listed_in(index, key=None):
    """Parameters from an index of the shared folder. Without it, one placeholder that the fixture skips."""
    if not (SHARED / index).is_file():
        return [None]
    entries = json.loads((SHARED / index).read_text("utf-8"))
    return [pytest.param(entry, id=entry[key] if key else entry) for entry in entries]


def from_rows(rows, gold=None):
    frame = pd.DataFrame(rows, columns=["item", "annotator", "label"])
    return ca.read(frame, gold=gold, layout="long", set_separator="none")


def panel(gold=None, **answers):
    """A letter per item for each annotator; a dot is a gap."""
    rows = [
        (f"i{n:03}", name, letter)
        for name, text in answers.items()
        for n, letter in enumerate(text)
        if letter != "."
    ]
    return from_rows(rows, gold and {f"i{n:03}": letter for n, letter in enumerate(gold) if letter != "."})


def random_table(seed, items=40, annotators=6, categories=4, filled=0.7):
    """Annotators × items of numbers from 1, with NaN for gaps."""
    rng = np.random.default_rng(seed)
    truth, noise = rng.integers(categories, size=items), rng.integers(categories, size=(annotators, items))
    table = 1.0 + np.where(rng.random(noise.shape) < rng.uniform(0.3, 0.9, (annotators, 1)), truth, noise)
    table[rng.random(table.shape) > filled] = np.nan
    return table


def from_table(table):
    return from_rows([(f"i{i:03}", f"a{a:02}", f"{table[a, i]:g}") for a, i in np.argwhere(~np.isnan(table))])


def hostile_frame():
    rng = np.random.default_rng(0)
    rows = [
        (
            f"{HOSTILE[n % 9]} {n}",
            name,
            HOSTILE[n % 9 if rng.random() < 0.7 else rng.integers(9)],
            HOSTILE[(n + 1) % 9],
            HOSTILE[n % 9],
        )
        for n in range(45)
        for name in HOSTILE
    ]
    return pd.DataFrame(rows, columns=["item", "annotator", "label", "text", "gold"])


AWKWARD = {
    "one annotator": lambda: panel(ann="abcab"),
    "one category": lambda: panel(ann="aaaa", bo="aaaa", cy="aaaa", gold="aa.."),
    "no overlap": lambda: panel(ann="ab....", bo="..ab..", cy="....ba", gold="a.b..."),
    "one item": lambda: panel(ann="a", bo="b", cy="a", gold="b"),
    "all tied": lambda: panel(ann="abababababab", bo="babababababa"),
    "gaps typed": lambda: panel(
        ann="a?b?ab?aabab", bo="a?bbab?a?bab", cy="b?b?aaaaabbb", gold="aab?........"
    ),
    "hostile": lambda: ca.read(hostile_frame()),
    "column names as labels": lambda: from_rows(
        [
            (n, a, ["item", "annotator", "label", "method", "gold"][(n + (a == "cy") * n // 3) % 5])
            for n in range(30)
            for a in ("ann", "bo", "cy")
        ]
    ),
    "measurements": lambda: from_rows(
        [(n, a, f"{n + ord(a[0]) / 997:.4f}") for n in range(40) for a in ("ann", "bo", "cy")]
    ),
    "two choices": lambda: ca.View(models=["m"]).apply(
        ca.read(
            pd.DataFrame(
                {
                    "worker": list("uvm"),
                    "left": list("pxp"),
                    "right": list("qyq"),
                    "winner": ["left", "tie", "right"],
                }
            )
        )
    ),
    "two raters": lambda: ca.View(scale="interval").apply(from_table(random_table(0, 12, 2))),
    "one rating each": lambda: ca.View(scale="ordinal").apply(panel(ann="12....", bo="..31..", cy="....22")),
    "ordered words": lambda: ca.View(scale="ordinal", order=list("cba")).apply(
        panel(ann="abca", bo="aaca", cy="a.cc", gold="ab..")
    ),
    "equal ratings": lambda: ca.View(scale="ratio").apply(
        panel(ann="2222", bo="2222", cy="22.2", gold="22..")
    ),
    "a few sets": lambda: ca.read(
        pd.DataFrame(
            {
                "item": range(12),
                "ann": ["a|b", "a", "c"] * 4,
                "bo": ["b|a", "a|c", "c"] * 4,
                "cy": ["a", "a", "b|c"] * 4,
            }
        )
    ),
}
