"""The systems that made the items: each one's score by the people, and each model's order of them."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy import special

from crowdagg_core.analysis.inference import SIGNIFICANCE, holm
from crowdagg_core.analysis.judges.bench import bench_of, people_of
from crowdagg_core.analysis.judges.bias import labels_held
from crowdagg_core.analysis.pairs.bradley_terry import bradley_terry
from crowdagg_core.analysis.pairs.comparisons import choices, choices_in, options_of
from crowdagg_core.analysis.ratings.values import item_means, points
from crowdagg_core.analysis.results import means_by
from crowdagg_core.model.annotations import Annotations
from crowdagg_core.model.project import Project
from crowdagg_core.support.arrays import Array, ratio
from crowdagg_core.support.errors import CrowdaggError
from crowdagg_core.support.messages import Message

_TITLE = re.compile(r"(system|model|generator|engine|method|condition|variant|llm)s?([ _-]?(id|name))?", re.I)
_MOST_SYSTEMS = 300


def system_columns(project: Project) -> list[str]:
    columns = project.item_columns.columns if project.item_columns else {}
    return [
        title
        for title, cells in columns.items()
        if _TITLE.fullmatch(title) and 1 < pc.count_distinct(cells).as_py() <= _MOST_SYSTEMS
    ]


def labels_by_use(data: Annotations) -> list[str]:
    labels, holds = labels_held(data)
    return [labels[place] for place in np.argsort(-(data.label_totals @ holds), kind="stable")]


@dataclass(frozen=True, eq=False)
class Systems:
    table: pd.DataFrame  # system, items, score, low, high, rank, and the ranks that it cannot be told from
    like_best: list[str]
    judges: pd.DataFrame  # model, kendall_tau, systems and its_best


def systems(project: Project, question: str, column: str, label: str | None = None) -> Systems:
    """A system's score is the mean over its items of the people's mean rating, or of their share
    for `label`.
    """
    data = project[question]
    if project.item_columns is None or column not in project.item_columns.columns:
        raise CrowdaggError(Message("no-systems", column=column))
    people = people_of(data)
    system, names = pd.factorize(
        project.item_columns.of(people.items.names)[column].to_pandas().replace("", None), sort=True
    )
    if data.kind == "rating":
        value, by_item = points(data), item_means(people)
    else:
        labels, holds = labels_held(data)
        value = np.append(holds[:, [list(labels).index(label or labels_by_use(data)[0])]].toarray(), np.nan)
        by_item = people.counts @ value[:-1] / people.labels_per_item

    def scores(values: Array, usable: Array) -> tuple[Array, Array, Array]:
        return means_by(system[usable & (system >= 0)], values[usable & (system >= 0)], len(names))

    n, mean, error = scores(by_item, np.isfinite(by_item))
    margin = special.stdtrit(np.maximum(n - 1, 1), 0.975) * error
    table = pd.DataFrame(
        {"system": names, "items": n, "score": mean, "low": mean - margin, "high": mean + margin}
    )
    table["rank"] = table["score"].round(9).rank(method="min", ascending=False).astype(int)
    together = ~_told_apart(n, mean, error)
    ranks = table["rank"].to_numpy()
    table["cannot_be_told_from_ranks"] = [
        f"{ranks[own].min()} to {ranks[own].max()}" if own.sum() > 1 else "" for own in together
    ]
    order, rows = np.argsort(ranks, kind="stable"), []
    if data.models:
        bench = bench_of(data)
        for model, answers in zip(bench.models, bench.answers, strict=True):
            # Both sides are scored on the items that the model answered.
            rows.append(
                _order_of(
                    model,
                    scores(value[answers], answers >= 0)[1],
                    scores(by_item, answers >= 0)[1],
                    list(names),
                )
            )
    like_best = [names[place] for place in order if together[order[0], place]]
    return Systems(table.iloc[order].reset_index(drop=True), like_best, _judges(rows))


def _told_apart(n: Array, mean: Array, error: Array) -> Array:
    """Welch's test for every two systems, with Holm's correction for each system's rivals."""
    variance = np.add.outer(error**2, error**2)
    spread = ratio(error**4, n - 1)
    t = np.abs(np.subtract.outer(mean, mean)) / np.sqrt(np.maximum(variance, 1e-24))
    p = np.nan_to_num(2 * special.stdtr(ratio(variance**2, np.add.outer(spread, spread), 1), -t), nan=1)
    apart = (
        np.array([np.insert(holm(np.delete(row, own)), own, 1) for own, row in enumerate(p)]) < SIGNIFICANCE
    )
    return apart & apart.T


def _order_of(model: str, own: Array, peoples: Array, names: list[str]) -> tuple[str, float, int, str]:
    from scipy.stats import kendalltau  # slow to import

    both = np.flatnonzero(np.isfinite(own) & np.isfinite(peoples))
    if len(both) < 2:
        return model, np.nan, len(both), ""
    tau = kendalltau(own[both].round(9), peoples[both].round(9)).statistic
    return model, float(tau), len(both), names[both[own[both].argmax()]]


def _judges(rows: list[tuple[str, float, int, str]]) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=["model", "kendall_tau", "systems", "its_best"]).astype(
        {"kendall_tau": float}
    )
    return table.sort_values("kendall_tau", ascending=False, kind="stable", ignore_index=True)


def orders_of_options(data: Annotations) -> pd.DataFrame:
    """For pairs, the options are the systems, and everyone's order is Bradley–Terry's."""
    bench = bench_of(data)
    options, theirs, rows = options_of(bench.people), choices_in(bench.people, bench.rows), []
    peoples = bradley_terry(choices(bench.people), len(options)).score
    for code, model in enumerate(bench.models):
        own = theirs.take(theirs.annotator == code)
        score = np.where(
            np.isin(np.arange(len(options)), [own.a, own.b]), bradley_terry(own, len(options)).score, np.nan
        )
        rows.append(_order_of(model, score, peoples, options.names.to_pylist()))
    return _judges(rows)
