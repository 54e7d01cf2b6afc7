"""Thirty visitors at once, each with data of their own: `python -m benchmarks.classroom [ROUNDS]`."""

import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import psutil

import crowdagg_core as ca
from benchmarks.common import crowd, print_machine, print_table, timed, write_files
from tests.support.browser import PAGES, Visit, chromium, serving

VISITORS = 30


def upload(visit: Any, folder: Path) -> None:
    visit.page.locator("input[type=file]").first.set_input_files(sorted(folder.iterdir()))


def all_open(visits: list[Any], name: str) -> None:
    """Everyone clicks before anyone waits."""
    for visit in visits:
        visit.link(name).evaluate("link => link.click()")
    for visit in visits:
        visit.page.get_by_role("heading", name=name, exact=True, level=1).wait_for()
        visit.settle(0)


def rounds(visits: list[Any], server: Any, folder: Path, count: int) -> Iterator[list[str]]:
    for number in range(count):
        started, summaries = time.perf_counter(), []
        all_open(visits, "Load")
        for place, visit in enumerate(visits):
            # The size of RTE, and a count that is this visitor's alone.
            settings = ca.Crowd(
                800 + number * VISITORS + place, 2, 0, 10, 0.4, 130, 24, random=10, batch=20, seed=place
            )
            data = ca.simulate(settings).data
            summaries.append(data.summary)
            upload(visit, write_files(data, folder / f"{number}-{place}"))
        for visit, summary in zip(visits, summaries, strict=True):
            visit.page.get_by_test_id("stSidebar").get_by_text(summary).wait_for()
        for name in PAGES:
            all_open(visits, name)
            for visit, summary in zip(visits, summaries, strict=True):
                text = visit.text
                assert summary in visit.sidebar, "a visitor sees other data"
                assert name != "Aggregators" or f" of {summary.split(' on ')[1].split()[0]})" in text, (
                    "a visitor sees another's result"
                )
        yield [
            str(number + 1),
            f"{time.perf_counter() - started:.0f}",
            f"{server.memory_info().rss / 1e6:,.0f}",
        ]


def beside_a_heavy_visitor(browser: Any, address: str, folder: Path) -> Iterator[list[str]]:
    light, heavy = Visit(browser, address), Visit(browser, address + "/load")
    huge = write_files(crowd(5_000_000), folder / "huge")

    def page_change() -> str:
        seconds = [
            timed(partial(all_open, [light], name))[0] for name in ("Agreement", "Rankings", "Items") * 2
        ]
        return f"{max(seconds):.1f}"

    page_change()
    yield ["nobody else", page_change()]
    upload(heavy, huge)
    yield ["an upload of 5M labels", page_change()]
    heavy.sees("5,000,000 labels").link("Aggregators").click()
    heavy.page.get_by_role("button", name="Stop", exact=False).first.wait_for()
    light.open("Load").tab("Samples").click("Open", nth=3)
    yield ["its long comparison, while opening new data", page_change()]


def main() -> None:
    print_machine()
    with tempfile.TemporaryDirectory() as name, chromium() as browser, serving() as (address, process):
        visits = [Visit(browser, address, size=(1100, 800)) for _ in range(VISITORS)]
        for visit in visits:
            visit.page.set_default_timeout(600_000)
        count = int(sys.argv[1]) if sys.argv[1:] else 4
        print_table(
            ["round", "seconds", "server, MB"], rounds(visits, psutil.Process(process.pid), Path(name), count)
        )
        for visit in visits:
            visit.context.close()
        print_table(
            ["beside", "slowest page change, s"], beside_a_heavy_visitor(browser, address, Path(name))
        )


if __name__ == "__main__":
    main()
