"""Changing what the labels are: renaming, levels, merges, a declared order, gaps."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from crowdagg_core.model.annotations import Annotations
from crowdagg_core.model.building import build, with_rows
from crowdagg_core.model.categories import Categories, gold_in_part, in_natural_order, set_named
from crowdagg_core.model.scheme import GAP, Scheme
from crowdagg_core.model.tables import Items, Rows
from crowdagg_core.support import limits
from crowdagg_core.support.errors import CrowdaggError
from crowdagg_core.support.messages import Message

YES, NO = "yes", "no"


def recode(
    data: Annotations, new_names: Mapping[str, str | None], target: Categories | None = None
) -> Annotations:
    """Give labels new names, in votes and gold alike. None makes a label a gap; unlisted ones stay."""
    names = [new_names.get(name, name) for name in data.categories.names]
    if target is None:
        target = replace(data.categories, names=in_natural_order(name for name in names if name is not None))
    codes = np.array([*(-1 if name is None else target.codes[name] for name in names), -1], dtype=np.int32)

    def of_rows(rows: Rows) -> Rows:
        rows = replace(rows, label=codes[rows.label])
        return rows.take(rows.label >= 0) if None in names else rows

    def of_items(items: Items) -> Items:
        return items.recoded(codes)

    changed = replace(
        data,
        categories=target,
        items=of_items(data.items),
        unlabelled=data.unlabelled and of_items(data.unlabelled),
        model_rows=data.model_rows and of_rows(data.model_rows),
        narrowed={
            item: tuple(dict.fromkeys(filter(None, (new_names.get(name, name) for name in still_open))))
            for item, still_open in data.narrowed.items()
        },
    )
    return with_rows(changed, of_rows(data.all_rows))


def with_categories(data: Annotations, names: Sequence[str]) -> Annotations:
    """Make room for labels that nobody has used."""
    known = data.categories
    if all(name in known.codes for name in names):
        return data
    added = (*known.names, *(name for name in dict.fromkeys(names) if name not in known.codes))
    return recode(data, {}, replace(known, names=added if known.declared else in_natural_order(added)))


def names_at_level(categories: Categories, wanted: Sequence[str]) -> dict[str, str]:
    """What each label is called at a level."""
    if (scheme := categories.scheme) is None:
        raise CrowdaggError(Message("level-without-facets"))
    level = scheme.level(wanted)
    values = {name: scheme.values(name, level) for name in categories.names}
    if len(level) > 1 and len(set(values.values())) == len(values):
        return {name: name for name in values}  # nothing is lost, so the familiar names stay
    unlisted = {GAP, *scheme.lacking(values)}
    return {name: name if name in unlisted else _joined(parts) for name, parts in values.items()}


def at_level(data: Annotations, wanted: Sequence[str]) -> Annotations:
    """Keep only the facets of a level."""
    if not wanted:
        return data
    new_names, scheme = names_at_level(data.categories, wanted), data.categories.scheme
    assert scheme is not None
    level = scheme.level(wanted)
    rows = {new: (new, *scheme.values(name, level)) for name, new in new_names.items()}
    return recode(
        data, new_names, Categories(in_natural_order(rows), scheme=Scheme(level, tuple(rows.values())))
    )


def _joined(parts: tuple[str, ...]) -> str:
    filled = max((place for place, part in enumerate(parts) if part), default=0)
    return "/".join(part or "–" for part in parts[: filled + 1])


def names_as_yes_no(categories: Categories, member: str) -> dict[str, str]:
    """Whether each set of labels holds the member."""
    return {
        name: name if name == GAP else YES if member in categories.members(name) else NO
        for name in categories.names
    }


def as_yes_no(data: Annotations, member: str) -> Annotations:
    """One member of set-valued labels as a question of its own."""
    known = data.categories
    target = Categories((NO, YES, *([GAP] if GAP in known.codes else [])))
    silent = (name for name in known.named(known.in_part) if member not in (known.settled_by(name) or ()))
    return recode(data, {**names_as_yes_no(known, member), **dict.fromkeys(silent)}, target)


def in_order(data: Annotations, order: Sequence[str]) -> Annotations:
    """Declare the labels and their order."""
    if len(set(order)) < len(order):
        raise CrowdaggError(Message("order-repeats"))
    if strays := [name for name in data.labels_in_use if name not in order and name != GAP]:
        raise CrowdaggError(Message("order-lacks", strays=strays))
    names = (*order, *(name for name in data.categories.names if name not in order))
    return recode(data, {}, replace(data.categories, names=names, declared=tuple(order)))


def merge(data: Annotations, groups: Sequence[Sequence[str]]) -> tuple[Annotations, dict[str, str]]:
    """Join each group into one label, such as 'a+b', and say what each label is called afterwards.

    Labels that this level lacks are passed over.
    """
    called = {name: name for name in data.categories.names}
    for group in groups:
        known = data.categories
        if known.are_sets and len(members := [name for name in known.all_members if name in group]) > 1:
            new_sets = with_members(known, dict.fromkeys(members, "+".join(members)))
            data, called = (
                recode(data, new_sets),
                {name: new_sets.get(now, now) for name, now in called.items()},
            )
            continue
        present = [name for name in known.names if name in group and name != GAP]
        if len(present) < 2:
            continue
        joined = "+".join(present)
        while joined in known.codes:
            joined += "'"
        new_names = dict.fromkeys(present, joined)
        scheme = known.scheme
        if scheme:
            facets = zip(*(scheme.values(name) for name in present), strict=True)
            scheme = Scheme(
                scheme.facets, (*scheme.rows, (joined, *("+".join(sorted(set(f))) for f in facets)))
            )
        value = float(np.mean(known.values[[known.codes[name] for name in present]]))
        target = replace(
            known,
            names=tuple(dict.fromkeys(new_names.get(name, name) for name in known.names)),
            declared=tuple(dict.fromkeys(new_names.get(name, name) for name in known.declared)),
            scheme=scheme,
            merged_values=(*known.merged_values, (joined, value)),
        )
        data = recode(data, new_names, target)
        called = {name: new_names.get(now, now) for name, now in called.items()}
    return data, called


def with_members(known: Categories, new_names: Mapping[str, str]) -> dict[str, str]:
    """What each set that holds one of these labels is called once the label has its new name."""
    changed = {}
    for name in known.names:
        if (part := known.settled_by(name)) and part.keys() & new_names.keys():
            holds: dict[str, bool] = defaultdict(bool)
            for label, is_held in part.items():
                holds[new_names.get(label, label)] |= is_held
            changed[name] = gold_in_part(holds)
        elif new_names.keys() & (members := known.members(name)):
            changed[name] = set_named(new_names.get(member, member) for member in members)
    return changed


def merged_from(name: str, find: Callable[[str], list[str]]) -> list[str]:
    """The labels that a name stands for: its own, or those that were merged into it. `find` knows them."""
    if found := find(name):
        return found
    pieces = name.rstrip("'").split("+")
    # A label may hold a plus sign itself, so a run of pieces can be one label.
    reached: dict[int, list[str]] = {0: []}
    for end in range(1, len(pieces) + 1):
        for start in list(reached):
            if found := find("+".join(pieces[start:end])):
                reached[end] = [*reached[start], *found]
                break
    return reached.get(len(pieces), [])


def fill_gaps(data: Annotations) -> Annotations:
    """Give `?` wherever an annotator left an item out."""
    data = with_categories(data, [GAP])
    items = data.all_items
    size = len(items) * data.n_annotators
    if len(data.rows) < size / 2:
        raise CrowdaggError(Message("panel-too-empty", filled=len(data.rows) / size))
    limits.LABELS.check(size, Message("size-of-panel"))
    empty = np.ones((len(items), data.n_annotators), bool)
    empty[data.rows.item, data.rows.annotator] = False
    item, annotator = (codes.astype(np.int32) for codes in np.nonzero(empty))

    gaps = Rows(item, annotator, np.full(len(item), data.categories.gap, np.int32))
    filled = build(data.all_rows.followed_by(gaps), items, data.annotators, data.categories)
    model_rows = data.model_rows
    if model_rows:
        model_rows = replace(model_rows, item=filled.items.find(data.items.names)[model_rows.item])
    return replace(
        data,
        rows=filled.rows,
        earlier=filled.earlier,
        items=filled.items,
        unlabelled=None,
        model_rows=model_rows,
    )
