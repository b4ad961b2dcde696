"""What many tests share: the cases, the command, and the programs that consume our output."""

import json
import os
import shutil
import subprocess
import unicodedata
from pathlib import Path

import pytest
from click.testing import CliRunner

import symboundary as sb
from symboundary.cli.main import main

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
EXAMPLES = ROOT / "examples"
AWKWARD_NAMES = [r"50% a_b & <b>x</b> \input{y} $#", "Größe"]
ASSUMPTIONS = ["shared-spherical", "shared-diagonal", "shared", "spherical", "diagonal", "full"]
NOTATIONS = ["default", "duda", "bishop", "esl", "murphy", "cs229"]


def cases(kind):
    """The cases of one folder as pytest parameters, each with its `path`."""
    listed = json.loads((CASES / kind / "expected.json").read_text())
    return [pytest.param(c | {"path": CASES / kind / c["file"]}, id=c["file"]) for c in listed]


def run(*words, stdin=None):
    """The command, in this process. An exception that it lets through fails the test."""
    return CliRunner().invoke(main, list(map(str, words)), input=stdin, catch_exceptions=False)


def program(name):
    """The path of a program; without it the test is skipped, which fails under CI=true."""
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def pdflatex(source, folder):
    """Compile a document into folder/page.pdf, and return the log."""
    (folder / "page.tex").write_text(source, encoding="utf-8")
    words = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "page.tex"]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    return (folder / "page.log").read_text(errors="replace")


def chromium(page, *flags):
    """Open a local page in headless Chromium, and return what it prints."""
    words = [program("chromium"), "--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]
    words += ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    words += [f"--user-data-dir={page.parent / 'profile'}", *flags, page.as_uri()]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        words.insert(1, "--no-sandbox")
    return subprocess.run(words, capture_output=True, text=True, check=True, timeout=120).stdout


def general_variants():
    """Each assumption with each way to ask for its general derivation."""
    forms = [{}, {"dim": 1}, {"dim": 2}, {"dim": 3}, {"form": "sum"}]
    return [
        (assumption, form | priors)
        for assumption in ASSUMPTIONS
        for form in forms
        for priors in ({}, {"equal_priors": True})
        if "form" not in form or assumption not in ("shared", "full")
    ]


def awkward_model():
    classes = [sb.Gaussian(name=n, mean=[k, 1], std=k + 1) for k, n in enumerate(AWKWARD_NAMES)]
    return sb.Model(classes, features=AWKWARD_NAMES)


def pdf_text(path):
    words = [program("pdftotext"), path, "-"]
    text = subprocess.run(words, capture_output=True, text=True, check=True).stdout
    return " ".join(unicodedata.normalize("NFC", text).split())
