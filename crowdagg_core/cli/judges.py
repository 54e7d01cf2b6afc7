"""The output of `judges`."""

from typing import Any

import pandas as pd

from crowdagg_core.analysis.judges.systems import system_columns, systems
from crowdagg_core.analysis.judges.verdicts import judges
from crowdagg_core.cli.inputs import Inputs
from crowdagg_core.presentation.findings.judges import judges_in_words


def show_judges(given: Inputs, epsilon: float) -> None:
    entries, parts, tables = [], list[Any](), {}
    for question, data in given.project.items():
        result = judges(data, epsilon)
        given.output.notices(f"{question}: {warning}" for warning in result.warnings)
        entry = {
            "question": question,
            "people": result.people,
            "measure": result.measure,
            "models": result.table,
        }
        parts += [f"{question}: {' '.join(judges_in_words(result))}", result.table]
        if data.kind == "rating" and (columns := system_columns(given.project)):
            found = systems(given.project, question, columns[0])
            entry |= {"systems": found.table, "orders": found.judges}
            parts += [found.table, found.judges]
        entries.append(entry)
        tables[question] = result.table
    table = pd.concat(tables, names=["question", None]).reset_index("question")
    given.output.show({"questions": entries}, *parts, table=table)
