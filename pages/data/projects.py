"""The visitor's projects, and the next batch for the open one."""

import streamlit as st

from crowdagg_core.io.reading import ReadOptions, Source
from crowdagg_core.io.reading.adding import add_files
from crowdagg_core.io.workspace import Workspace
from crowdagg_core.presentation.export.to_tools import is_mturk_batch
from crowdagg_core.presentation.wording import counted
from crowdagg_core.support.strings import shortened
from pages.session import loading
from pages.session.drawn import is_current
from pages.session.loaded import AS_WORKSPACE, Loaded
from pages.session.store import me
from pages.session.work import compute
from pages.widgets.refusals import refusals
from pages.widgets.text import answer, say


def where_kept() -> str:
    if folder := me().folder:
        return f"Your projects are saved as they change, in {folder.parent}. They belong to this browser."
    return "This server saves nothing. To keep a project, save it as a workspace on the Export page."


def listing() -> None:
    visitor = me()
    for own in visitor.projects:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            _row(own)


def _row(own: Loaded) -> None:
    visitor, about = me(), own.about
    answer(shortened(own.title, 60), f"{about['summary']}; {counted(about['rulings'], 'ruling')}.", size=1)
    is_open = own is visitor.loaded
    st.button(
        "It is open" if is_open else "Open",
        f"open {own.id}",
        disabled=is_open,
        on_click=visitor.open_project,
        args=(own.id,),
    )
    with st.popover("Rename"):
        key = f"name {own.id}"
        st.text_input(
            "Name",
            own.title,
            key=key,
            on_change=lambda: visitor.rename_project(own.id, st.session_state[key]),
        )
    with st.popover("Delete"):
        say("This removes the project with its choices and rulings. It cannot be undone.")
        st.button(
            "Delete it now",
            f"delete {own.id}",
            type="primary",
            on_click=visitor.delete_project,
            args=(own.id,),
        )


def next_batch() -> None:
    visitor = me()

    def receive(sources: tuple[Source, ...]) -> None:
        visitor.batch = sources

    loading.uploader(
        "Further answers for this project. Your choices and rulings stay.",
        "batch",
        receive,
        accept_multiple_files=True,
    )
    if not visitor.batch:
        return
    st.button("Discard this batch", on_click=receive, args=((),))
    afresh = visitor.workspace.project.plan and st.checkbox(
        "These files are laid out differently, so guess how to read them"
    )
    with refusals():
        after, news = compute(
            add_files,
            visitor.workspace,
            visitor.batch,
            ReadOptions(accept=bool(afresh)),
            doing="Reading the batch",
        )
        for text in news:
            say(text)
        if st.button("Add to this project", type="primary"):
            with visitor.lock:
                if is_current():
                    # With the rulings that other tabs have made while the batch was read.
                    joined = Workspace.of(after.project, visitor.workspace.views, after.raw.question)
                    loading.open_workspace(joined, AS_WORKSPACE, same_project=True)
                    visitor.mturk_file = next(filter(is_mturk_batch, visitor.batch), None)
                    visitor.batch = ()
            st.rerun()
