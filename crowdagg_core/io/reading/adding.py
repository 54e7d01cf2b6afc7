"""Reading further files into a project."""

from dataclasses import replace

from crowdagg_core.io.reading.blocks import BLOCK
from crowdagg_core.io.reading.inputs import Input
from crowdagg_core.io.reading.options import ReadOptions
from crowdagg_core.io.reading.reader import read_inputs
from crowdagg_core.io.reading.recognition import ALL
from crowdagg_core.io.workspace import Workspace
from crowdagg_core.model.batches import with_batch
from crowdagg_core.support.errors import CrowdaggError
from crowdagg_core.support.messages import Message


def add_files(
    workspace: Workspace, source: Input, options: ReadOptions, name: str | None = None
) -> tuple[Workspace, tuple[Message, ...]]:
    """The workspace with the batch, and what is new. The files are read by the project's plan."""
    project = workspace.project
    if options.plan is None and not options.says_roles and not options.accept:
        options = replace(options, plan=project.plan)
    if BLOCK in project and project[BLOCK].kind == "set":
        options = replace(options, kind="set")
    elif len(project) > 1 and BLOCK not in project:  # a batch must not join what the project keeps apart
        options = replace(options, kind="category")
    read = read_inputs(source, options, wanted=ALL).workspace
    if any(read.views.of(question).rulings for question in read.project):
        raise CrowdaggError(Message("batch-has-rulings"))
    batch = read.project
    added = with_batch(project, batch, name or batch.first.name)
    try:
        workspace.views.apply(added.project)
    except CrowdaggError as refusal:
        raise CrowdaggError(Message("batch-against-choices", cause=refusal)) from None
    warnings = [notice.text for notice in batch.all_notices if notice.kind == "warning"]
    return Workspace.of(added.project, workspace.views, workspace.raw.question), (*added.news, *warnings)
