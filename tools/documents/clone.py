"""Fetch the repository of each labelled document at its commit, without history or a work tree.

Each goes to CLONES/OWNER+NAME/repo. One that is there already is left alone, so a run that was cut
short can be repeated. Exits with 1 if some repository could not be fetched.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

LABELS = Path(__file__).with_name("labels.json")


def argument_parser(description):
    """A parser for the arguments that name the clones and choose the documents."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("clones", type=Path, help="the folder of the clones")
    parser.add_argument("labels", type=Path, nargs="?", default=LABELS, help="other labels")
    parser.add_argument("--only", default="", help="only documents with this in their address")
    return parser


def chosen_documents(options):
    """The labels of the documents that the arguments choose."""
    labelled = json.loads(options.labels.read_text("utf-8"))
    chosen = [d for d in labelled if options.only in d["repository"] + d["path"]]
    if not chosen:
        sys.exit(f"no document has {options.only!r} in its repository or path")
    return chosen


def clone_of(document, clones):
    """The folder of the document's repository."""
    return clones / document["repository"].replace("/", "+") / "repo"


def git(clone, *words):
    """The finished process of a git command in a clone, bare or not."""
    folder = clone / ".git" if (clone / ".git").is_dir() else clone
    # For a repository that is gone, git would otherwise wait for a password.
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
    command = ["git", "--git-dir", folder, *words]
    return subprocess.run(command, capture_output=True, env=environment)


def is_fetched(document, clones):
    """Whether the document can be read from its clone."""
    name = f"{document['commit']}:{document['path']}"
    return git(clone_of(document, clones), "cat-file", "-e", name).returncode == 0


def fetch(document, clones, origin):
    """Fetch the document's commit, and return what git said of any failure."""
    clone, commit = clone_of(document, clones), document["commit"]
    if not clone.exists():
        clone.mkdir(parents=True)
        git(clone, "init", "--bare")
    address = f"{origin}/{document['repository']}"
    done = git(clone, "fetch", "--quiet", "--depth=1", address, f"{commit}:refs/labelled/{commit}")
    return done.stderr.decode(errors="replace").strip()


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--origin", default="https://github.com", help="what holds OWNER/NAME")
    options = parser.parse_args()
    documents, failures = chosen_documents(options), 0
    for document in documents:
        if is_fetched(document, options.clones):
            continue
        said = fetch(document, options.clones, options.origin)
        if not is_fetched(document, options.clones):
            print(f"{document['repository']}: {said or 'it has no ' + document['path']}")
            failures += 1
    print(f"{len(documents) - failures} of {len(documents)} documents are in {options.clones}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
