"""The difference between two JSON values, which can be applied in either direction."""

from collections.abc import Iterator, Sequence
from typing import Any

# A `path` of keys, the `old` and the `new` value. With `at`, these are the parts of a list from there on.
Edit = dict[str, Any]


def edits_between(old: Any, new: Any, path: tuple[str, ...] = ()) -> Iterator[Edit]:
    """One more ruling among thousands is one short edit."""
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
        for key in old:
            yield from edits_between(old[key], new[key], (*path, key))
    elif isinstance(old, list) and isinstance(new, list):
        start = _shared_start(old, new)
        end = _shared_start(old[start:][::-1], new[start:][::-1])
        parts = {"old": old[start : len(old) - end], "new": new[start : len(new) - end]}
        yield {"path": list(path), "at": start, **parts}
    else:
        yield {"path": list(path), "old": old, "new": new}


def _shared_start(first: list[Any], second: list[Any]) -> int:
    differing = (place for place, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


def apply_edits(value: dict[str, Any], edits: Sequence[Edit], *, backwards: bool = False) -> None:
    """Change `value` in place."""
    taken, put = ("new", "old") if backwards else ("old", "new")
    for edit in edits:
        *outer, key = edit["path"]
        holder = value
        for step in outer:
            holder = holder[step]
        if "at" in edit:
            holder[key][edit["at"] : edit["at"] + len(edit[taken])] = edit[put]
        else:
            holder[key] = edit[put]
