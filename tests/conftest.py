import os
from functools import cache

import pytest
from hypothesis import HealthCheck, settings

import crowdagg_core as ca
from tests.support.data import SHARED, unavailable

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("EXAMPLES", 40)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "data").is_dir():
        unavailable("needs the shared data in ../shared or CROWDAGG_SHARED")
    return SHARED


@pytest.fixture(scope="session")
def real(shared):
    """Reads a set by its path under data/, once."""
    return cache(lambda name: ca.read(shared / "data" / name))


@pytest.fixture(scope="session")
def rte(request):
    """From the shared folder, or else the public set if it is at hand or can be downloaded."""
    if (SHARED / "data").is_dir():
        return request.getfixturevalue("real")("benchmark/rte")
    try:
        return ca.load_dataset("rte")
    except ca.CrowdaggError:
        unavailable("needs the shared folder, or the public set rte")
