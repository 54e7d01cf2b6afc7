"""Which annotators may be models."""

import re
from collections import defaultdict
from collections.abc import Iterable

from crowdagg_core.model.project import Project

# Claude and Gemma are people's names too, so they need a version or the like beside them.
_LIKE_A_MODEL = re.compile(
    r"(?<![a-z])(chat)?gpt|(?<![a-z])(llm|llama|mistral|mixtral|gemini|qwen|deepseek|grok|vicuna|sonnet|haiku)(?![a-z])"
    r"|(?<![a-z])(claude|gemma|phi|palm|opus)[-_ "
    r"]?(v?\d|instant|sonnet|opus|haiku)|^o[134]-|(?<![a-z])model(?![a-z])",
    re.I,
)
_SAYS_MODEL = re.compile(r"llms?|models?|ai|machine|auto(matic)?|bot|gpt|lm", re.I)
_MOST_VALUES = 8


def groups_by_attribute(project: Project) -> dict[tuple[str, str], list[str]]:
    """The annotators with each value of each attribute that has few values."""
    found: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for data in project.values():
        for title, values in data.annotators.attributes.items():
            if 1 < len(set(values)) <= _MOST_VALUES:
                for name, value in zip(data.annotators.names, values, strict=True):
                    found[title, value][name] = None
    return {key: list(names) for key, names in found.items() if key[1]}


def named_like_models(names: Iterable[str]) -> list[str]:
    return [name for name in names if _LIKE_A_MODEL.search(name)]


def likely_models(project: Project) -> list[str]:
    """Those whose name or attribute says so."""
    said = (
        names for (_, value), names in groups_by_attribute(project).items() if _SAYS_MODEL.fullmatch(value)
    )
    return list(
        dict.fromkeys([*(name for names in said for name in names), *named_like_models(project.annotators)])
    )
