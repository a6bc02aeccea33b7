"""In CI, fails a test that is skipped for want of something that CI has."""

import os

import pytest
from root_package import ROOT

SAMPLES = ROOT.parent / "shared" / "samples"

_NEVER_SKIPPED = ("gui", "gpu", "godot")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    needs = {mark.name for mark in item.iter_markers()} | set(item.fixturenames)
    return _judged((yield), needs)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _judged((yield), set())


def _judged(report, needs):
    """`needs` names the test's marks and fixtures. The reason for skipping counts too."""
    if report.skipped and os.environ.get("CI") and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2]
        wants_samples = "samples" in needs or "sample" in reason.lower()
        wants_program = needs.intersection(_NEVER_SKIPPED) or "godot" in reason.lower()
        if wants_program or (wants_samples and SAMPLES.is_dir()):
            report.outcome = "failed"
            report.longrepr = f"CI must run this test. {reason}"
    return report
