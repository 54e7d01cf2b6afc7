"""From a ruling on a million labels to the next item in Chromium, against a rerun of an empty page."""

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
        (folder / "empty.py").write_text(_EMPTY)
        ca.Workspace(data, ca.View(exclude=data.annotators.names[:1])).save(folder / "large.crowdagg")
        with serving([sys.executable, "-m", "streamlit", "run", folder / "empty.py", "--server.port"]) as (
            url,
            _,
        ):
            empty = seconds_to_next_item(Visit(browser, url))
        with serving(CROWDAGG_SAVE=str(folder / "saved")) as (url, _):
            visit = Visit(browser, url + "/load").upload(folder / "large.crowdagg").open("Items")
            ruling = seconds_to_next_item(visit)
    print(
        f"{data.size}: a ruling takes {ruling:.3f} s, an empty page {empty:.3f} s; {ruling / empty:.2f} times"
    )


if __name__ == "__main__":
    main()
