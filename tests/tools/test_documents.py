"""The scripts that measure the checker, on a repository and a document that are made here."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, program

SCRIPTS = ROOT / "tools" / "documents"
RIGHT = r"""\begin{align*}
\delta_k(x) &= \log\pi_k - \tfrac12 (x-\mu_k)^T\Sigma^{-1}(x-\mu_k) \\
  &= \log\pi_k - \tfrac12 (x^T\Sigma^{-1}x - 2x^T\Sigma^{-1}\mu_k + \mu_k^T\Sigma^{-1}\mu_k)
\end{align*}
"""
WRONG = RIGHT.replace("2x^T", "x^T")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")


def script(name, *words):
    return subprocess.run([sys.executable, SCRIPTS / name, *words], capture_output=True, text=True)


def committed(files):
    """The commit that writes these files into the repository origin/org/notes."""
    folder = Path("origin", "org", "notes")
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    git = [program("git"), "-C", folder, "-c", "user.name=test", "-c", "user.email=t@invalid"]
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Write notes"]):
        subprocess.run([*git, *words], check=True, capture_output=True)
    return subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()


def label(commit, path, **own):
    address = {"repository": "org/notes", "commit": commit, "path": path, "tuned_on": True}
    lines = {"ranges": [[1, 4]], "steps": 2, "mistakes": [], "may_be_reported": [], "right": []}
    return address | lines | own


def cloned(*labels):
    Path("labels.json").write_text(json.dumps(labels))
    return script("clone.py", "clones", "labels.json", "--origin", Path("origin").resolve())


def test_documents_are_cloned_at_their_commits_and_scored():
    first = committed({"a.tex": WRONG, "b.tex": WRONG})
    second = committed({"a.tex": RIGHT})
    slip = [{"line": 3, "what": "cross term not doubled"}]
    done = cloned(
        label(first, "a.tex", mistakes=slip, tuned_on=False),
        # These two labels are false, so that the checker seems to fail in both ways.
        label(first, "b.tex", right=[3]),
        label(second, "a.tex", mistakes=slip),
    )
    assert (done.returncode, done.stdout) == (0, "3 of 3 documents are in clones\n")
    done = script("score.py", "clones", "labels.json")
    *faults, not_tuned, _, total, time = done.stdout.splitlines()
    assert faults == [
        "org/notes b.tex:3: false alarm",
        "org/notes a.tex:3: missed: cross term not doubled",
        "org/notes a.tex: false pass",
    ]
    assert not_tuned.startswith("Not tuned on, 1 documents: 0 false alarms; 0 false passes; of 1")
    assert total == (
        "All, 3 documents: 1 false alarms; 1 false passes; of 2 mistakes, 1 found and 1 pointed "
        "at; of 6 steps, 5 decided and 0 doubted; 0 without a report"
    )
    assert done.returncode == 0 and "median" in time


def test_a_document_that_cannot_be_fetched_is_named_and_not_scored():
    commit = committed({"a.tex": RIGHT})
    done = cloned(label(commit, "a.tex"), label(commit, "a.tex", repository="org/gone"))
    assert done.returncode == 1 and done.stdout.startswith("org/gone: ")
    done = script("score.py", "clones", "labels.json")
    assert done.returncode == 1 and done.stderr.endswith("missing: org/gone\n")


def test_slips_are_planted_only_in_a_document_without_a_wrong_step():
    Path("right.tex").write_text(RIGHT)
    Path("wrong.tex").write_text(WRONG)
    done = script("plant.py", "right.tex", "wrong.tex", "--most", "3")
    assert done.stdout == "3 slips: 3 wrong, 0 undecided, 0 passed\n"


def test_every_label_has_the_keys_that_the_readme_explains():
    readme = (SCRIPTS / "README.md").read_text("utf-8")
    keys = label("", "").keys()
    assert all(f"`{key}`" in readme for key in keys)
    labels = json.loads((SCRIPTS / "labels.json").read_text("utf-8"))
    assert all(document.keys() == keys for document in labels)
