"""Write reference.md from the docstrings and the commands' output: `python -m docs.reference`."""

import contextlib
import inspect
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import crowdagg_core as ca
from crowdagg_core.cli import main
from crowdagg_core.presentation.glossary import TERMS

PAGE = Path(__file__).with_name("reference.md")
SAMPLES = Path(__file__).parents[1] / "sample_data"
KINDS = {"categories": "crowd", "ratings": "ratings", "sets": "sets", "pairs": "pairs", "spans": "spans"}
COMMANDS = ("inspect", "aggregate", "compare", "agreement", "annotators", "cluster", "items", "budget")
OF_MODELS = ("alt-test", "judges")
OPTIONS = {"ratings": ["--scale", "ordinal"], "models": ["--models", "strong model,weak model,lazy model"]}
KEYED_BY_DATA = ("labels",)  # their keys are the user's own


def _classes() -> dict[str, type]:
    """The exported classes, and those that the exported functions return."""
    found = {}
    for name in ca.__all__:
        own = getattr(ca, name)
        returned = getattr(own, "__annotations__", {}).get("return") if inspect.isfunction(own) else own
        for kind in getattr(returned, "__args__", [returned]):
            if inspect.isclass(kind) and kind.__module__.startswith("crowdagg_core"):
                found[kind.__name__] = kind
    return dict(sorted(found.items()))


def _entry(name: str, own: Any) -> Iterator[str]:
    summary, _, rest = inspect.cleandoc(own.__doc__ or "").partition("\n\n")
    if inspect.isfunction(own):
        name += f"({', '.join(inspect.signature(own).parameters)})"
    yield from (f"### `{name}`", summary)
    if rest:
        yield "```text\n" + re.sub(r"\n-{4,}\n", ":\n", rest) + "\n```"


def _keys(value: Any, above: str = "") -> Iterator[str]:
    if isinstance(value, list):
        for part in value[:5]:
            yield from _keys(part, above)
    elif isinstance(value, dict):
        for key, part in value.items():
            yield above + key
            if key not in KEYED_BY_DATA and not (isinstance(part, dict) and "standard_error" in part):
                yield from _keys(part, f"{above}{key}.")


def _printed(command: str, sample: str) -> list[str]:
    """The JSON keys; none where the command does not take this kind."""
    output = io.TextIOWrapper(io.BytesIO(), "utf-8")
    arguments = [
        command,
        str(SAMPLES / f"simulated-{sample}"),
        "--json",
        *OPTIONS.get(sample, []),
    ]
    with (
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(io.StringIO()),
        contextlib.suppress(SystemExit),
    ):
        main(arguments)
    output.seek(0)
    return list(dict.fromkeys(_keys(json.loads(output.read() or "null"))))


def _parts() -> Iterator[str]:
    yield "# Reference"
    yield "`python -m docs.reference` makes this page. [Python and commands](api.md) introduces it."
    yield "## Functions"
    for name in sorted(ca.__all__):
        if inspect.isfunction(own := getattr(ca, name)):
            yield from _entry(name, own)
    yield "## Classes"
    for name, own in _classes().items():
        yield from _entry(name, own)
    yield "## JSON keys"
    yield (
        "These are the keys that each command gives for the samples. A dot leads into a nested object.\n"
        "An estimate, such as `intervals.alpha`, has `value`, `standard_error`, `low`, `high` and `reason`."
    )
    used = set()
    for command in (*COMMANDS, *OF_MODELS):
        samples = {"categories": "models"} if command in OF_MODELS else KINDS
        keys = {kind: _printed(command, sample) for kind, sample in samples.items()}
        used |= {key.rpartition(".")[2] for own in keys.values() for key in own}
        yield f"### `{command}`"
        yield "\n".join(
            f"- For {kind}: " + ", ".join(f"`{key}`" for key in own) for kind, own in keys.items() if own
        )
    yield "### `projects`"
    yield "A list with the keys `id`, `name`, `summary`, `rulings` and `changed`."
    yield "## Columns"
    rows = (
        f"| `{key}` | {term.title} | {term.help or ''} |"
        for key, term in sorted(TERMS.items())
        if term.help or key in used
    )
    yield "\n".join(["| column or key | title on screen | meaning |", "|---|---|---|", *rows])


def text() -> str:
    return "\n\n".join(_parts()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(text(), encoding="utf-8")
