"""Thirty visitors at once, each with data of their own: `python -m benchmarks.classroom [ROUNDS]`."""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import psutil

import crowdagg_core as ca
from benchmarks.common import crowd, print_machine, print_table, write_files
from benchmarks.wire import Client
from tests.support.browser import PAGES, serving

VISITORS = 30


def tour(client: Client, folder: Path, number: int) -> list[float]:
    """Uploads data of RTE's size, with a count of items of its own. Gives the wait for each page."""
    data = ca.simulate(ca.Crowd(800 + number, 2, 0, 10, 0.4, 130, 24, random=10, batch=20, seed=number)).data
    client.upload(sorted(write_files(data, folder / str(number)).iterdir()))
    waits = []
    for page in PAGES:
        started = time.perf_counter()
        text = client.open(page.lower())
        waits.append(time.perf_counter() - started)
        assert data.summary in text, "a visitor sees other data"
        assert page != "Aggregators" or f" of {data.n_items:,})" in text, "a visitor sees another's result"
    return waits


def rounds(address: str, server: psutil.Process, folder: Path, count: int) -> Iterator[list[str]]:
    clients = [Client(address) for _ in range(VISITORS)]
    with ThreadPoolExecutor(VISITORS) as pool:
        for number in range(count):
            started, numbers = time.perf_counter(), range(number * VISITORS, (number + 1) * VISITORS)
            waits = list(pool.map(tour, clients, [folder] * VISITORS, numbers))
            figures = time.perf_counter() - started, np.median(waits), np.max(waits)
            yield [str(number + 1), *(f"{s:.1f}" for s in figures), f"{server.memory_info().rss / 1e6:,.0f}"]


def beside_a_heavy_visitor(address: str, folder: Path) -> Iterator[list[str]]:
    light, heavy = Client(address), Client(address)
    huge = sorted(write_files(crowd(10_000_000), folder / "huge").iterdir())
    works: dict[str, Callable[[], object]] = {
        "nothing": lambda: None,
        "an upload of 10M labels": partial(heavy.upload, huge),
        "a budget study on them": partial(heavy.open, "budget"),
    }
    with ThreadPoolExecutor(1) as pool:
        for number, (name, work) in enumerate(works.items(), 900):
            running = pool.submit(work)
            time.sleep(2)
            waits = tour(light, folder, number)
            running.result()
            yield [name, f"{np.median(waits):.1f}", f"{max(waits):.1f}"]


def on_the_same_data(folder: Path) -> Iterator[list[str]]:
    """The server's processor time for one visitor and for thirty, on a file that is named at launch."""
    data = ca.simulate(ca.Crowd(800, 2, 0, 10, 0.4, 130, 24, random=10, batch=20)).data
    command = (
        sys.executable,
        "-m",
        "crowdagg_core",
        "app",
        write_files(data, folder / "same"),
        "--no-browser",
        "--port",
    )

    def seconds(server: psutil.Process, clients: list[Client]) -> float:
        def used() -> float:
            return sum(sum(own.cpu_times()[:2]) for own in (server, *server.children(recursive=True)))

        before = used()
        with ThreadPoolExecutor(len(clients)) as pool:
            list(pool.map(lambda client: [client.open(page.lower()) for page in PAGES[:-2]], clients))
        return used() - before

    for count in (1, VISITORS):
        with serving(command) as (address, process):
            clients, server = [Client(address) for _ in range(count)], psutil.Process(process.pid)
            first, again = seconds(server, clients), seconds(server, clients)
        yield [str(count), f"{first:.1f}", f"{again:.1f}", f"{first - again:.1f}"]


def main() -> None:
    print_machine()
    with tempfile.TemporaryDirectory() as name:
        print_table(
            ["visitors", "first tour, s", "second tour, s", "computing, s"], on_the_same_data(Path(name))
        )
    with tempfile.TemporaryDirectory() as name, serving() as (address, process):
        print_table(
            ["another visitor does", "median wait for a page, s", "longest, s"],
            beside_a_heavy_visitor(address, Path(name)),
        )
    with tempfile.TemporaryDirectory() as name, serving() as (address, process):
        lines = rounds(
            address, psutil.Process(process.pid), Path(name), int(sys.argv[1]) if sys.argv[1:] else 4
        )
        print_table(["round", "seconds", "median wait for a page, s", "longest, s", "server, MB"], lines)


if __name__ == "__main__":
    main()
