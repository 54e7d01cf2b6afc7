"""Files that go back to an annotation tool."""

import csv
import io
import json
from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd

from crowdagg_core.io.reading import ReadOptions, Source
from crowdagg_core.io.reading.inputs import open_documents
from crowdagg_core.support.errors import CrowdaggError
from crowdagg_core.support.messages import Message

_OF_A_BATCH = {"AssignmentId", "WorkerId", "AssignmentStatus"}


def label_studio_tasks(items: pd.DataFrame) -> bytes:
    """A task for each row, with its cells as the task's data."""
    tasks = [
        {"data": row}
        for row in items.drop(columns=["labels", "answered_by"], errors="ignore").to_dict("records")
    ]
    return json.dumps(tasks, indent=1, ensure_ascii=False).encode()


def is_mturk_batch(source: Source) -> bool:
    return all(title.encode() in source.content[:5_000] for title in _OF_A_BATCH)


def mturk_rows(source: Source) -> list[dict[str, str]]:
    for document in open_documents([source], ReadOptions(), []):
        if document.keys >= _OF_A_BATCH:
            return document.rows()
    raise CrowdaggError(Message("not-an-mturk-batch", file=source.name))


@dataclass(frozen=True)
class Review:
    """The file for MTurk's "Upload CSV", and how many assignments get each outcome."""

    content: bytes
    approved: int
    rejected: int
    untouched: int


def mturk_review(
    rows: list[dict[str, str]], known: Collection[str], rejected: Collection[str], reason: str
) -> Review:
    """Approve the open assignments of the `known` workers, except those of the `rejected`.

    Assignments that are settled or already marked, and those of workers from elsewhere, stay as they are.
    """
    if rejected and not reason.strip():
        raise CrowdaggError(Message("rejection-needs-reason"))
    text = io.StringIO()
    titles = list(dict.fromkeys([*(rows[0] if rows else ()), "Approve", "Reject"]))
    writer = csv.DictWriter(text, titles, quoting=csv.QUOTE_ALL)
    writer.writeheader()
    counts = {"Approve": 0, "Reject": 0}
    for row in rows:
        is_open = row["AssignmentStatus"] == "Submitted" and not (row.get("Approve") or row.get("Reject"))
        if is_open and row["WorkerId"] in known:
            column, mark = ("Reject", reason.strip()) if row["WorkerId"] in rejected else ("Approve", "x")
            counts[column] += 1
            row = row | {column: mark}
        writer.writerow(row)
    return Review(
        text.getvalue().encode(), counts["Approve"], counts["Reject"], len(rows) - sum(counts.values())
    )
