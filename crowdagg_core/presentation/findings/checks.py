"""The checks behind the Overview. An alarm needs evidence that survives the number of things looked at."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from crowdagg_core.analysis.agreement import confusions, fleiss_kappa, reliability
from crowdagg_core.analysis.agreement.coefficients import ItemAgreement
from crowdagg_core.analysis.agreement.distances import from_table
from crowdagg_core.analysis.agreement.summary import standing
from crowdagg_core.analysis.annotators import preview_removal
from crowdagg_core.analysis.annotators.flags import FEW_LABELS, Flag, flags
from crowdagg_core.analysis.clustering import cluster
from crowdagg_core.analysis.clustering.agglomeration import DRAWN, RESAMPLES
from crowdagg_core.analysis.evaluation import compare
from crowdagg_core.analysis.inference import SIGNIFICANCE, linearised, wilson
from crowdagg_core.analysis.kinds import kind_of
from crowdagg_core.analysis.review.gold import suspect_gold
from crowdagg_core.analysis.review.queue import review_queue
from crowdagg_core.analysis.rounds.periods import has_rounds
from crowdagg_core.model.annotations import Annotations
from crowdagg_core.model.scales import ORDERED_SCALES
from crowdagg_core.model.tables import FROM_RULING
from crowdagg_core.presentation.findings import labels, verdicts
from crowdagg_core.presentation.findings.finding import GOOD, NOTE, WARNING, Action, Finding
from crowdagg_core.presentation.findings.judges import findings_on_models
from crowdagg_core.presentation.findings.rounds import findings_on_rounds
from crowdagg_core.presentation.messages import for_screen
from crowdagg_core.presentation.wording import counted, listed, number, percent, share_of
from crowdagg_core.support import progress
from crowdagg_core.support.errors import CrowdaggError
from crowdagg_core.support.messages import Message
from crowdagg_core.support.strings import shortened

_ORDER = (
    *(
        "clear",
        "unchecked",
        "unmarked",
        "ranking",
        "careless",
        "swapped",
        "copying",
        "camps",
        "drift",
        "reliability",
        "rounds",
    ),
    *("collision", "gold", "models", "bias", "method", "review", "thin"),
)
_FLAGS = (("tab", "Quality"),)
_WORTH_A_WARNING = 0.3  # of the labels being wrong, at the least; short of that, combined labels are of use


@dataclass(frozen=True)
class Check:
    subject: str  # as in "The check of … could not run"
    run: Callable[[Annotations, int], Iterator[Finding]]
    applies: Callable[[Annotations], bool] = lambda _: True
    passed: str = ""  # what can be said if it finds nothing


def findings_on_categories(data: Annotations, *, seed: int = 0) -> list[Finding]:
    return run_checks(data, _CHECKS, seed)


def run_checks(data: Annotations, offered: Sequence[Check], seed: int) -> list[Finding]:
    """What stands out in this data, the most pressing first. A check that cannot run is a finding too."""
    found: list[Finding] = []
    passed, failed = [], {}
    checks = [check for check in offered if check.applies(data)]
    for index, check in enumerate(checks):
        try:
            with progress.step(index, len(checks)):
                own = list(check.run(data, seed))
        except CrowdaggError as refusal:
            failed[check.subject] = for_screen(refusal.message)
        except MemoryError:
            failed[check.subject] = "There was not enough memory."
        except Exception:  # one faulty check must not take the other findings with it
            logging.getLogger("crowdagg").debug("The check of %s failed.", check.subject, exc_info=True)
            failed[check.subject] = "It failed through a fault in crowdagg."
        else:
            found += own
            passed += [check.passed] * bool(check.passed and not own)
        found.sort(key=lambda finding: (finding.tone != WARNING, _ORDER.index(finding.topic)))
        progress.report((index + 1) / len(checks), list(found))
    if failed:
        headline = f"{counted(len(failed), 'check')} could not run, so this list may be incomplete."
        evidence = " ".join(f"{subject.capitalize()}: {cause}" for subject, cause in failed.items())
        return [Finding("unchecked", NOTE, headline, evidence, "agreement"), *found]
    return [*_all_clear(data, found, passed), *found]


def _all_clear(data: Annotations, found: list[Finding], passed: list[str]) -> Iterator[Finding]:
    """It names the checks that ran, and no others."""
    agreed = kind_of(data).agreement(data)
    alpha = agreed.estimates[agreed.headline].value
    if (
        alpha is None
        or data.kind == "span"
        or not passed
        or any(finding.tone == WARNING for finding in found)
    ):
        return
    evidence = " ".join(
        [*passed, *["Without gold, errors that all annotators share cannot be seen."] * (not data.has_gold)]
    )
    if standing(alpha) in ("reliable", "tentative"):
        yield Finding("clear", GOOD, "Nothing is wrong that these checks can find.", evidence, "rankings")
    elif alpha >= verdicts.POOR and data.n_annotators > 2:
        yield Finding(
            "clear",
            GOOD,
            "Nothing is wrong that these checks can find, apart from weak agreement.",
            evidence,
            "rankings",
        )
    else:
        yield Finding(
            "clear", NOTE, "These checks find no cause for the low agreement.", evidence, "rankings"
        )


def _reliability(data: Annotations, _seed: int) -> Iterator[Finding]:
    result = reliability(data)
    headline, evidence = verdicts.agreement_in_words(result)
    alpha = result.coefficients["alpha"].estimate
    # Where one label dominates, honest annotators have a low α too, though clearly above zero.
    excused = data.label_totals.max() >= 0.7 * len(data.rows) and (alpha.low or 0) > 0.05
    low = alpha.high is not None and alpha.high < verdicts.POOR and not excused
    tone = WARNING if low else GOOD if standing(alpha.value) == "reliable" else NOTE
    yield Finding(
        "reliability",
        tone,
        headline,
        " ".join(filter(None, [evidence, result.paradox])),
        "agreement",
        focus=(("tab", "One question"),),
    )


def _leaving_out(data: Annotations, names: list[str]) -> tuple[str, Action | None]:
    if len(names) == data.n_annotators:
        return "", None
    removal = preview_removal(data, names, ())
    effect = " " + labels.removal_in_words(removal)
    if not removal.harmless:
        return (
            effect + " The labels that change or go could cost over a point, so it is not offered here.",
            None,
        )
    title = f"Leave out '{shortened(names[0], 30)}'" if len(names) == 1 else f"Leave out these {len(names):,}"
    return effect, Action(title, exclude=tuple(names))


def _about(flag: Flag) -> str:
    return f"'{shortened(flag.annotator)}' {flag.evidence[0].lower()}{flag.evidence[1:]}"


def _annotators(data: Annotations, _seed: int) -> Iterator[Finding]:
    data.require_categories(Message("flagging"))

    def confirmed(*kinds: str) -> list[Flag]:
        chosen = (flag for flag in flags(data) if flag.confirmed and flag.kind in kinds)
        return sorted(chosen, key=lambda flag: -data.workload[data.annotators.codes[flag.annotator]])

    if careless := confirmed("chance", "constant"):
        names = [flag.annotator for flag in careless]
        given = int(data.workload[data.annotators.find(names)].sum())
        effect, action = _leaving_out(data, names)
        headline = (
            f"{counted(len(names), 'annotator gives', 'annotators give')} {percent(given / len(data.rows))} "
            "of the labels, at near chance"
            + (" or nearly always the same." if confirmed("constant") else ".")
        )
        evidence = (
            f"They are {listed(names, 7, quote=True)}. " * (len(names) > 1) + _about(careless[0]) + effect
        )
        yield Finding("careless", WARNING, headline, evidence, "rankings", action, _FLAGS)
    if swapping := confirmed("swapped"):
        names = [flag.annotator for flag in swapping]
        effect, action = _leaving_out(data, names)
        evidence = f"{_about(swapping[0])} Ask how they read the labels.{effect}"
        headline = (
            f"{listed(names, quote=True)} systematically {'swaps' if len(names) == 1 else 'swap'} labels."
        )
        yield Finding(
            "swapped",
            WARNING,
            headline,
            evidence,
            "profile",
            action,
            (("annotator", names[0]),),
        )
    if copying := confirmed("copying"):
        headline = (
            f"{counted(len(copying) // 2, 'pair of annotators gives', 'pairs of annotators give')} the "
            "same unusual answers far beyond chance."
        )
        evidence = (
            f"{_about(copying[0])} They may read the guidelines alike, or copy, which inflates agreement."
        )
        yield Finding("copying", WARNING, headline, evidence, "rankings", focus=_FLAGS)


def _collision(data: Annotations, _seed: int) -> Iterator[Finding]:

    pairs, before = confusions(data).distinction.dropna(), fleiss_kappa(data)
    if len(pairs) < 3 or before.deviations is None or (top := pairs.iloc[0])["delta_kappa"] < 0.02:
        return
    # Random slips also blur rare categories most, so the pair must stand out for its size.
    totals = dict(zip(data.categories.names, data.label_totals, strict=True))
    size = pairs["first"].map(totals) + pairs["second"].map(totals)
    if top["pairs"] / size.iloc[0] < 1.5 * pairs["pairs"].sum() / size.sum():
        return
    a, b = (data.categories.codes[top[side]] for side in ("first", "second"))
    apart = 1 - np.eye(len(data.categories))
    apart[a, b] = apart[b, a] = 0
    after = ItemAgreement(data, from_table(apart)).fleiss()
    error = (
        None
        if after.deviations is None
        else linearised(0, after.deviations - before.deviations).standard_error
    )
    if error is not None and top["delta_kappa"] > -special.ndtri(SIGNIFICANCE / 5 / len(pairs)) * error:
        first, second = shortened(top["first"], 30), shortened(top["second"], 30)
        evidence = (
            f"They meet in {counted(top['pairs'], 'pair')} of labels. Merged, "
            f"κ would rise from {number(before.value)} "
            f"to {number(after.value)}. Sharpen this distinction in the guidelines, or give it up."
        )
        action = Action(f"Merge '{first}' and '{second}'", merge=(top["first"], top["second"]))
        headline = f"Annotators often confuse '{first}' and '{second}'."
        focus = (("tab", "Pooled matrix"), ("first", top["first"]), ("second", top["second"]))
        yield Finding("collision", WARNING, headline, evidence, "confusions", action, focus)


def camps(data: Annotations, seed: int) -> Iterator[Finding]:
    tree = cluster(data, "between", most=DRAWN, resamples=RESAMPLES, seed=seed)
    if tree.camps:
        yield Finding(
            "camps",
            WARNING,
            *verdicts.clusters_in_words(tree),
            "clusters",
            focus=(("tab", "Dendrogram"), ("rule", "between")),
        )


def _gold(data: Annotations, _seed: int) -> Iterator[Finding]:
    suspects = suspect_gold(data, most=5)
    if suspects.likelier_wrong == "gold" and suspects.count:
        yield Finding(
            "gold",
            WARNING,
            *labels.suspect_gold_in_words(suspects),
            "items",
            focus=(("tab", "Suspect gold"),),
        )


def _method(data: Annotations, seed: int) -> Iterator[Finding]:
    comparison = compare(data, seed=seed)
    headline, evidence = labels.methods_in_words(comparison)
    result = comparison.results.get(comparison.in_use)
    notes = [
        for_screen(note) for note in (result.notices if result else ()) if note.code == "models-left-out"
    ]
    yield Finding(
        "method",
        NOTE,
        headline,
        " ".join([evidence, *notes]),
        "aggregators",
        labels.switch_to_challenger(comparison),
    )


def _review(data: Annotations, seed: int) -> Iterator[Finding]:
    queue = review_queue(data, seed=seed)
    wrong = queue.wrong
    is_bad = wrong and wilson(wrong.wrong_on_gold, wrong.gold_items)[0] >= _WORTH_A_WARNING
    tab = "Queue" if queue.doubtful or data.has_gold else "Random sample"
    yield Finding(
        "review", WARNING if is_bad else NOTE, *labels.queue_in_words(queue), "items", focus=(("tab", tab),)
    )


def thin(data: Annotations, _seed: int) -> Iterator[Finding]:
    gaps = []
    if not (
        data.has_gold
        or data.reference
        or data.n_gold > np.count_nonzero(data.items.gold_source == FROM_RULING)
    ):
        gaps.append("With no gold to score on, accuracy is unknown; add some on the Load page.")
    if single := int((data.labels_per_item == 1).sum()):
        gaps.append(f"{share_of(single, data.n_items)} of the items have one label, so nobody checks them.")
    if not data.named:
        gaps.append("The answers have no names, so annotators cannot be scored or weighed.")
    elif not (data.kind == "category" and data.looks_continuous) and (
        few := int((kind_of(data).quality(data)["checked"] < FEW_LABELS).sum())
    ):
        gaps.append(f"{share_of(few, data.n_annotators)} of the annotators have too few labels to judge.")
    if data.n_items < 30:
        gaps.append(f"With {counted(data.n_items, 'item')}, every figure is uncertain.")
    if gaps:
        yield Finding(
            "thin",
            NOTE,
            "There are things that this data cannot tell.",
            " ".join(gaps),
            "load",
            focus=(("tab", "Gold and attributes"),),
        )


def has_pairs(data: Annotations) -> bool:
    return bool(data.labels_per_item.max() >= 2)


_CHECKS = (
    Check("agreement", _reliability),
    Check("the amount of data", thin),
    Check(
        "the annotators",
        _annotators,
        lambda data: data.named and (data.has_gold or (data.n_annotators > 2 and has_pairs(data))),
        "No flag on an annotator is confirmed.",
    ),
    Check(
        "the categories",
        _collision,
        # Neighbours on a scale are meant to be close.
        lambda data: data.scale not in ORDERED_SCALES and len(data.labels_in_use) > 2 and has_pairs(data),
        "No two categories are confused much more than the rest.",
    ),
    Check("the models", findings_on_models, lambda data: data.named),
    Check(
        "the gold",
        _gold,
        lambda data: data.has_gold and data.named,
        "There are no grounds to doubt the gold.",
    ),
    Check(
        "camps",
        camps,
        lambda data: data.named and data.n_annotators >= verdicts.FEWEST_FOR_CAMPS,
        "No camps were found.",
    ),
    Check("the rounds", findings_on_rounds, has_rounds),
    Check("the methods", _method, has_pairs),
    Check("the final labels", _review, has_pairs),
)
