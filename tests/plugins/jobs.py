"""Lets several pytest processes share one run: each takes the next file that no other has."""

import hashlib
from collections import defaultdict
from itertools import chain, pairwise
from pathlib import Path

import pytest


def pytest_addoption(parser):
    parser.addoption("--claims", type=Path, help="an empty folder that the processes share")


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session):
    folder = session.config.getoption("claims")
    if folder is None or session.testsfailed or session.config.getoption("collectonly"):
        return None
    batches = defaultdict(list, gui=[])  # The longest batch starts first.
    for item in session.items:
        batches[_batch_of(item)].append(item)
    mine = (item for name, items in batches.items() if _claim(folder, name) for item in items)
    for item, following in pairwise(chain(mine, [None])):
        item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        if session.shouldfail or session.shouldstop:
            break
    return True


def _batch_of(item):
    """The GUI tests stay together, since they share a window."""
    return "gui" if item.get_closest_marker("gui") else item.nodeid.partition("::")[0]


def _claim(folder, name):
    try:
        (folder / hashlib.sha256(name.encode()).hexdigest()).touch(exist_ok=False)
    except FileExistsError:
        return False
    return True
