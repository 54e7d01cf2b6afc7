"""An expert's rulings, and what each says about the labels in view."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from crowdagg_core.model import recoding
from crowdagg_core.model.annotations import Annotations
from crowdagg_core.model.categories import Categories
from crowdagg_core.model.scheme import GAP, Level
from crowdagg_core.model.spelling import Vocabulary
from crowdagg_core.model.tables import FROM_RULING, FROM_SAMPLE
from crowdagg_core.support.errors import CrowdaggError

ENOUGH_OF_A_SAMPLE = 20  # with fewer, a single ruling would steer the method that learns from gold


@dataclass(frozen=True)
class Lens:
    """What a label speaks of: one member of a set, one level of a scheme, or the labels as given."""

    member: str | None = None
    level: Level = ()

    def names(self, categories: Categories) -> dict[str, str]:
        """What each label is called through this lens."""
        if self.member:
            return recoding.names_as_yes_no(categories, Vocabulary(categories.all_members).spelt(self.member))
        if self.level:
            return recoding.names_at_level(categories, self.level)
        return {name: name for name in categories.names}


class Ruling(tuple[str, str]):
    """The pair (item, label). It remembers its `lens`, so that 'yes' to joy never becomes 'yes' to anger."""

    lens: Lens
    note: str

    def __new__(cls, item: Any, label: str | None = None, lens: Lens | None = None, note: str = "") -> Any:
        if lens is None:  # `dataclasses.asdict` copies a tuple by calling its class on the parts
            return tuple(item)
        ruling = super().__new__(cls, (str(item), str(label)))
        ruling.lens, ruling.note = lens, str(note)
        return ruling

    def __getnewargs__(self) -> tuple[str, str, Lens, str]:
        return self[0], self[1], self.lens, self.note

    def __eq__(self, other: object) -> bool:
        return (
            tuple(self) == other
            if type(other) is tuple
            else (isinstance(other, Ruling) and self.__getnewargs__() == other.__getnewargs__())
        )

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__

    def to_list(self, usual: Lens) -> list[Any]:
        """For JSON: the item, the label, then the lens unless it is the usual one, and any note."""
        lens = {"member": self.lens.member, "level": list(self.lens.level)}
        more = ({} if self.lens == usual else lens) | ({"note": self.note} if self.note else {})
        return [*self, more] if more else [*self]


def as_rulings(given: Mapping[Any, Any] | Iterable[Any], lens: Lens) -> tuple[Ruling, ...]:
    """Plain pairs speak through `lens`. Of several on one item through one lens, the last holds."""
    found: dict[tuple[str, Lens], Ruling] = {}
    for entry in given.items() if hasattr(given, "items") else given:
        if not isinstance(entry, Ruling):
            item, label, *own = entry
            more = own[0] if own else {}
            through = Lens(more["member"], tuple(more["level"])) if "level" in more else lens
            entry = Ruling(item, label, through, more.get("note", ""))
        found.pop((entry[0], entry.lens), None)  # the order says which ruling is the newer
        found[entry[0], entry.lens] = entry
    return tuple(found.values())


@dataclass(frozen=True, eq=False)
class Translation:
    """From the labels that rulings name to the labels in view."""

    given: Categories  # after renaming, before any level or merge
    renamed: Mapping[str, str]
    lens: Lens
    in_view: Mapping[str, str]  # what each given label is called in view

    def _facets(self, lens: Lens) -> set[str]:
        scheme = self.given.scheme
        return set(scheme.level(lens.level or scheme.facets)) if scheme else set()

    def _speaks_here(self, lens: Lens) -> bool:
        """A label says nothing about another member, or about facets that are neither finer nor coarser."""
        if lens.member:
            members = Vocabulary(self.given.all_members)
            return self.lens == Lens() or members.spelt(lens.member) == members.spelt(self.lens.member or "")
        if lens.level and self.lens.member:
            return False
        own, here = self._facets(lens), self._facets(self.lens)
        return own <= here or here <= own

    def _given_labels(self, label: str, lens: Lens) -> list[str]:
        names = lens.names(self.given)
        known, old = Vocabulary(names.values()), Vocabulary(self.renamed if lens == Lens() else ())

        def find(name: str) -> list[str]:
            return known.meant_by(self.renamed.get(old.spelt(name), name) if lens == Lens() else name)

        meant = set(recoding.merged_from(label, find))
        return [given for given, name in names.items() if name in meant]

    def fitting(self, label: str, lens: Lens) -> tuple[frozenset[str], bool]:
        """The labels in view that agree with a ruling, and whether it spoke of a part of a set only."""
        try:
            given = self._given_labels(label, lens)
            if given and not self._speaks_here(lens):
                return frozenset(), False
        except CrowdaggError:  # its level belongs to a scheme that is gone
            given = []
        partial = bool(given and lens.member and not self.lens.member)
        given = given or self._given_labels(label, Lens())
        return frozenset(self.in_view[name] for name in given), partial


def apply_rulings(data: Annotations, rulings: Sequence[Ruling], translation: Translation) -> Annotations:
    """Each ruling settles its item, narrows the labels that it can get, or is listed as idle."""
    if not rulings:
        return data
    labels = frozenset(data.categories.names) - {GAP}

    @cache
    def fitting(label: str, lens: Lens) -> tuple[frozenset[str], bool]:
        label_in_view = label in data.categories.codes and label not in translation.renamed
        if lens == translation.lens and label_in_view:
            return frozenset([label]), False
        found, partial = translation.fitting(label, lens)
        return found & {*data.categories.names}, partial

    allowed: dict[int, frozenset[str]] = {}
    settled, idle = set(), []
    items = data.items.find([item for item, _ in rulings]).tolist()
    for item, ruling in reversed(list(zip(items, rulings, strict=True))):  # a newer ruling overrules
        own, partial = fitting(ruling[1], ruling.lens)
        together = own & allowed.get(item, own)
        if item < 0 or not together or (len(own) > 1 and own >= labels):
            idle.append(ruling)
            continue
        allowed[item] = together
        if len(together) == 1 and not partial:
            settled.add(item)

    codes, narrowed = data.items.rulings.copy(), dict(data.narrowed)
    for item, fits in allowed.items():
        name = data.items.names[item].as_py()
        if item in settled:
            codes[item] = data.categories.codes[min(fits)]
            narrowed.pop(name, None)
        else:
            codes[item], narrowed[name] = -1, tuple(sorted(fits))
    return replace(
        data,
        items=data.items.with_labels(data.items.given_gold, codes),
        narrowed=narrowed,
        idle_rulings=(*data.idle_rulings, *reversed(idle)),
    )


def with_sample_as_gold(data: Annotations, sample: Sequence[str]) -> Annotations:
    """Rulings on items that were drawn at random are a fair sample, unlike those on hard cases."""
    drawn = data.items.find(sample)
    drawn = drawn[drawn >= 0]
    # Only up to the first that was skipped: those ruled out of turn may have been picked for being hard.
    ruled = drawn[np.logical_and.accumulate(data.items.rulings[drawn] >= 0)]
    if not len(ruled) or len(ruled) < min(ENOUGH_OF_A_SAMPLE, len(drawn)):
        return data
    new = ruled[data.items.gold_source[ruled] == FROM_RULING]
    source = data.items.gold_source.copy()
    source[new] = FROM_SAMPLE
    return replace(data, items=replace(data.items, gold_source=source))
