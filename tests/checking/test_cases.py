"""Whole documents, each with its verdict and its first wrong line."""

import json

import pytest

from tests.support import cases, run


@pytest.mark.parametrize("case", cases("checks"))
def test_verdict_and_line(case):
    done = run("check", case["path"], "--assume", case["assume"], "--format", "json")
    report = json.loads(done.stdout)
    assert report["verdict"] == case["verdict"], report["steps"]
    assert report["line"] in (case["line"], case.get("also_line", case["line"]))
    assert done.exit_code == {"correct": 0, "wrong": 1}[case["verdict"]]
