"""From a ruling on a million labels to the next item in Chromium, against reruns of pages without content."""

import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import crowdagg_core as ca
from tests.support.browser import Visit, chromium, serving

RUNS = 15
_EMPTY = """import streamlit as st
st.session_state["runs"] = st.session_state.get("runs", 0) + 1
st.button("Again", shortcut="1")
st.html(f"<p>Item {st.session_state['runs']}</p>")
"""
_SIDEBAR = """import streamlit as st
from pages.widgets import navigation, sidebar
st.navigation([entry.page() for entry in navigation.PAGES.values()], position="hidden")
sidebar.draw()
"""
_ITEM = "() => document.querySelector('[data-testid=stMain]').innerText.match(/^Item \\S+$/m)?.[0]"


def seconds_to_next_item(visit: Any) -> float:
    times = []
    for _ in range(RUNS):
        before = visit.settle().page.evaluate(_ITEM)
        started = time.perf_counter()
        visit.page.keyboard.press("1")
        visit.page.wait_for_function(f"before => ![before, undefined].includes(({_ITEM})())", arg=before)
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def main() -> None:
    data = ca.simulate(ca.Crowd(200_000, 5, labels_per_item=5, careful=1_000, gold_share=0)).data
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        empty = {}
        ca.Workspace(data, ca.View(exclude=data.annotators.names[:1])).save(folder / "large.crowdagg")
        for page, script in (
            ("an empty page of the app", _SIDEBAR + _EMPTY),
            ("a bare Streamlit page", _EMPTY),
        ):
            (folder / "empty.py").write_text(script)
            command = [sys.executable, "-m", "streamlit", "run", folder / "empty.py", "--server.port"]
            with serving(command) as (url, _):
                empty[page] = seconds_to_next_item(Visit(browser, url))
        with serving(CROWDAGG_SAVE=str(folder / "saved")) as (url, _):
            visit = Visit(browser, url + "/load").upload(folder / "large.crowdagg").open("Items")
            ruling = seconds_to_next_item(visit)

    print(f"{data.size}: a ruling takes {ruling:.3f} s.")
    for page, seconds in empty.items():
        print(f"That is {ruling / seconds:.1f} times {page} ({seconds:.3f} s).")


if __name__ == "__main__":
    main()
