"""The time to combine each kind of answer by its default method, against the time to read its file."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import crowdagg_core as ca
from benchmarks.common import timed
from crowdagg_core.simulation.pairs import simulated_choices
from tests.support.data import SHARED


def _design(answers: int, rng: np.random.Generator) -> pd.DataFrame:
    item = np.arange(answers) // 5
    return pd.DataFrame(
        {
            "item": item,
            "annotator": (rng.integers(1_000, size=answers // 5)[item] + np.arange(answers) % 5 * 7) % 1_000,
        }
    )


def ratings(rng: np.random.Generator) -> tuple[pd.DataFrame, ca.View]:
    table = _design(1_000_000, rng)
    value = rng.normal(50, 15, len(table))[table["item"]] + rng.normal(0, 8, len(table))
    return table.assign(label=value.round(1)), ca.View(scale="interval")


def sets(rng: np.random.Generator) -> tuple[pd.DataFrame, ca.View]:
    table, names = _design(100_000, rng), np.array([f"topic {number}" for number in range(30)])
    truth = (rng.random((20_000, 30)) < 0.06)[table["item"]]
    ticked = np.where(truth, rng.random(truth.shape) < 0.8, rng.random(truth.shape) < 0.01)
    return table.assign(label=["|".join(names[row]) or "[]" for row in ticked]), ca.View()


def combining(make: Callable[[np.random.Generator], tuple[pd.DataFrame, ca.View]], file: Path) -> None:
    table, view = make(np.random.default_rng(0))
    table.to_csv(file, index=False)
    reading, data = timed(lambda: view.apply(ca.read(file)))
    seconds, result = timed(lambda: ca.aggregate(data))
    print(
        f"{make.__name__}, {data.size}: {result.method} takes {seconds:.2f} s, "
        f"{seconds / reading:.1f} times the reading"
    )


def pairs() -> None:
    from crowdkit.aggregation import BradleyTerry

    rng = np.random.default_rng(0)
    table = simulated_choices(
        rng.normal(size=1_000), {f"w{n}": (1, 0) for n in range(100)}, 1_000_000, 0, each_sees=0.01
    ).drop(columns="prompt")
    theirs = table.assign(label=np.where(table["winner"] == "left", table["left"], table["right"])).rename(
        columns={"annotator": "worker"}
    )
    peer = timed(lambda: BradleyTerry(n_iter=100).fit(theirs))[0]
    for method in ("bradley-terry", None):
        reading, data = timed(lambda: ca.read(table))
        seconds, result = timed(partial(ca.aggregate, data, method))
        print(
            f"pairs, {data.size}: {result.method} takes {seconds:.2f} s after {reading:.2f} s of "
            f"reading; crowd-kit takes {peer / seconds:.1f} times as long"
        )


def _whole_process(*arguments: object) -> tuple[float, int]:
    """Its seconds and its peak memory."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - started, usage.ru_maxrss


def spans(folder: Path) -> None:
    files, costs = [SHARED / "data/spans/ner" / name for name in ("spans.csv", "texts.csv", "truth.csv")], {}
    for file in files:
        table = pd.read_csv(file, dtype=str)
        pd.concat(table.assign(item=table["item"] + f"-{copy}") for copy in range(10)).to_csv(
            folder / file.name, index=False
        )
    peer = _whole_process(
        "-c", "import sys, pandas; [pandas.read_csv(file) for file in sys.argv[1:]]", *files
    )[0]
    for gold, count in (("without", 2), ("with", 3)):
        for size, own in ((1, files), (10, [folder / file.name for file in files])):
            costs[size] = _whole_process("-m", "crowdagg_core", "aggregate", *own[:count])
        growth = [large / small for small, large in zip(costs[1], costs[10], strict=True)]
        print(
            f"spans {gold} gold: {costs[1][0] / peer:.1f} times pandas' reading; ten times the data "
            f"takes {growth[0]:.1f} times the time and {growth[1]:.1f} times the memory"
        )


if __name__ == "__main__":
    pairs()
    with tempfile.TemporaryDirectory() as folder:
        spans(Path(folder))
        for make in (ratings, sets):
            combining(make, Path(folder) / "answers.csv")
