"""Visitors share the work on public data, and nothing else."""

import os
import subprocess
import sys
import threading
from functools import partial

import pytest
import requests
from streamlit.web.server.server_util import is_url_from_allowed_origins

import crowdagg_core as ca
from crowdagg_core.support import progress
from crowdagg_core.support.offloading import offload
from pages.session import jobs, workers
from pages.session.lanes import Lane
from pages.session.results import Results
from pages.session.server import keep_to_this_machine
from tests.support.data import ROOT


def test_visitors_of_a_sample_share_its_results(app):
    first, second = app().visitor.results, app().visitor.results
    assert first.common is second.common
    assert set(first._jobs.values()) & set(second._jobs.values())


def test_uploads_share_nothing(app):
    assert app(ca.load_dataset("carcinoma")).visitor.results.common is None


def test_one_visitors_stop_does_not_stop_it_for_another():
    common, first, second, go_on = Results(), Results(), Results(), threading.Event()

    def work():
        while not go_on.wait(0.01):
            progress.report(0.5)
        return "done"

    job = first.job("key", work, common)
    assert second.job("key", work, common) is job
    first.give_up(job)
    assert first.has_stopped(job) and not second.has_stopped(job)
    with job.wanted():
        go_on.set()
        assert job.finished.wait(10) and job.result == "done"


def test_a_lack_of_memory_is_not_remembered():
    def work():
        raise MemoryError

    results = Results()
    assert results.job("key", work).finished.wait(10)
    job = results.job("key", lambda: "done")
    assert job.finished.wait(10) and job.result == "done"


def test_a_foreign_origin_asks_nobody(monkeypatch):
    asked = []
    monkeypatch.setattr(requests, "get", lambda *address, **_: asked.append(address))
    monkeypatch.setattr("socket.socket.connect", lambda _, address: asked.append(address))
    keep_to_this_machine()
    assert not is_url_from_allowed_origins("http://elsewhere.invalid")
    assert asked == []


def test_a_crowded_server_fits_the_same_models_in_other_processes(monkeypatch):
    monkeypatch.setenv("CROWDAGG_WORKERS", "2")
    monkeypatch.setattr(jobs, "_CROWDED", 1)
    here, there = (ca.simulate(ca.Crowd(items=60)).data for _ in range(2))
    job = jobs.Job(lambda: (offload(os.getpid, 0), ca.aggregate(there).soft_labels))
    with job.wanted():
        assert job.finished.wait(60)
    assert job.result[0] != os.getpid()
    assert job.result[1].equals(ca.aggregate(here).soft_labels)


def test_only_heavy_jobs_make_a_server_crowded(monkeypatch):
    monkeypatch.setenv("CROWDAGG_WORKERS", "2")
    monkeypatch.setattr(jobs, "_HEAVY", set())
    go_on, begun = threading.Event(), threading.Semaphore(0)

    def light():
        begun.release()
        go_on.wait(60)

    def heavy():
        offload(light, 0)

    def where_it_runs_beside(work):
        go_on.clear()
        others = [jobs.Job(work) for _ in range(2)]
        assert all(begun.acquire(timeout=30) for _ in others)
        job = jobs.Job(partial(offload, os.getpid, 0))
        with job.wanted():
            assert job.finished.wait(60)
        go_on.set()
        assert all(other.finished.wait(30) for other in others)
        return job.result

    assert where_it_runs_beside(light) == os.getpid()
    assert where_it_runs_beside(heavy) not in (None, os.getpid())


def test_whoever_has_waited_longest_is_next_and_one_who_gives_up_takes_no_place():
    lane, order, waiting = Lane(1), [], threading.Semaphore(0)
    lane.enter(0, lambda: None)

    def wait(since):
        told = []
        lane.enter(since, lambda: told or told.append(waiting.release()))
        order.append(since)
        lane.leave()

    threads = [threading.Thread(target=wait, args=(since,)) for since in (30, 10, 20)]
    for thread in threads:
        thread.start()
    with pytest.raises(ZeroDivisionError):
        lane.enter(5, lambda: 1 / 0)
    assert all(waiting.acquire(timeout=30) for _ in threads)
    lane.leave()
    for thread in threads:
        thread.join(30)
    assert order == [10, 20, 30]


def test_a_budget_study_is_the_same_in_a_worker_process(monkeypatch):
    monkeypatch.setattr(jobs, "_CROWDED", 1)
    monkeypatch.setenv("CROWDAGG_WORKERS", "2")
    study = partial(ca.budget, ca.load_dataset("crowd"), ["agr", "dawid-skene"], [2, 4], 3)
    job = jobs.Job(study)
    with job.wanted():
        assert job.finished.wait(120)
    assert job.result.table.equals(study().table)


@pytest.mark.parametrize("sample", ["two-schools", "ratings", "sets", "spans"])
def test_resampled_clusters_are_the_same_in_a_worker_process(monkeypatch, sample):
    monkeypatch.setattr(jobs, "_CROWDED", 1)
    monkeypatch.setenv("CROWDAGG_WORKERS", "2")
    sent, submit = [], workers.submit
    monkeypatch.setattr(workers, "submit", lambda work: sent.append(work) or submit(work))
    clustering = partial(ca.cluster, ca.load_dataset(sample), resamples=20)
    job = jobs.Job(clustering)
    with job.wanted():
        assert job.finished.wait(120)
    here = clustering()
    assert len(sent) == 1 and (job.result.merges, job.result.camps) == (here.merges, here.camps)


def test_the_server_computes_on_one_thread_of_blas():
    script = (
        "import app, scipy.linalg, threadpoolctl;"
        "print({own['num_threads'] for own in threadpoolctl.threadpool_info()})"
    )
    unset = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=unset).strip() == b"{1}"
