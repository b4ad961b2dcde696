"""Run `symboundary check`, with no flag, on the public documents, and compare with their labels.

Prints every fault, and then the totals, whose terms README.md explains. Exits with 1 if a document
is missing from the clones or gave no report.
"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from clone import argument_parser, chosen_documents, clone_of, git, is_fetched

# Of processor time, so that a busy machine gives the same totals.
MOST_SECONDS = 60


def timed(*command):
    """The finished process and its processor time. It is stopped after `MOST_SECONDS`."""

    def limit_time():
        resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))

    def spent():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    done = subprocess.run(command, capture_output=True, encoding="utf-8", preexec_fn=limit_time)
    return done, spent() - before


def unpacked(document, clone, folder):
    """The document's path, once it is in the folder with the files that may hold its macros."""
    commit, names = document["commit"], [document["path"]]
    if document["path"].endswith(".tex"):
        listed = git(clone, "ls-tree", "-rz", "--name-only", commit).stdout.decode().split("\0")
        names = [name for name in listed if name.endswith((".tex", ".sty", ".cls"))]
    for name in names:
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(git(clone, "cat-file", "blob", f"{commit}:{name}").stdout)
    return Path(folder, document["path"])


def distance(line, mistake):
    """How many lines lie between a verdict and a mistake; None if it is not about that mistake.

    A verdict stands where its formula starts, which may be a few lines above the slip.
    """
    if line == mistake.get("shows_at"):
        return 0
    below = mistake["line"] - line
    return abs(below) if -1 <= below <= 3 else None


def unmatched(document, lines):
    """The lines that stand at no labelled mistake, and the mistakes at which no line stands."""
    labelled = document["mistakes"] + document["may_be_reported"]
    nearest_first = sorted(
        (gap, line, index)
        for line in lines - set(document["right"])
        for index, mistake in enumerate(labelled)
        if (gap := distance(line, mistake)) is not None
    )
    line_of = {}
    for _, line, index in nearest_first:
        if index not in line_of and line not in line_of.values():
            line_of[index] = line
    stray = lines - {line for _, line, _ in nearest_first}
    missed = [m for index, m in enumerate(document["mistakes"]) if index not in line_of]
    return stray, missed


def decided_steps(document, steps, alarms):
    """How many lines of the Gaussian passages got a verdict, up to the number of labelled steps."""
    lines = {step["line"] for step in steps if step["verdict"] in ("proved", "tested", "wrong")}
    ranges = document["ranges"]
    inside = [line for line in lines - alarms if any(a <= line <= b for a, b in ranges)]
    return min(len(inside), document["steps"])


def compared(name, document, verdict, steps):
    """The counts of one document's report against its labels. Each fault is printed."""
    accused = {s["line"] for s in steps if s["verdict"] == "wrong"}
    doubted = {s["line"] for s in steps if s["verdict"] == "undecided" and s.get("counterexample")}
    alarms, missed = unmatched(document, accused)
    stray, unnoticed = unmatched(document, accused | doubted)
    doubts = stray - accused
    is_false_pass = verdict == "correct" and bool(document["mistakes"])
    for line in sorted(alarms):
        unless = "" if line in document["right"] else ", or a mistake that has no label"
        print(f"{name}:{line}: false alarm{unless}")
    for line in sorted(doubts):
        print(f"{name}:{line}: a doubt at no labelled mistake")
    for mistake in missed:
        outcome = "missed" if mistake in unnoticed else "only doubted"
        print(f"{name}:{mistake['line']}: {outcome}: {mistake['what']}")
    if is_false_pass:
        print(f"{name}: false pass")
    return Counter(
        alarms=len(alarms),
        passes=int(is_false_pass),
        found=len(document["mistakes"]) - len(missed),
        pointed=len(document["mistakes"]) - len(unnoticed),
        decided=decided_steps(document, steps, alarms),
        doubts=len(doubts),
    )


def scored(document, clones):
    """The counts of one document, and the processor time that `check` took on it."""
    name = f"{document['repository']} {document['path']}"
    with tempfile.TemporaryDirectory() as folder:
        path = unpacked(document, clone_of(document, clones), folder)
        done, seconds = timed("symboundary", "check", path, "--format", "json")
    labelled = Counter(documents=1, mistakes=len(document["mistakes"]), steps=document["steps"])
    if not done.stdout.strip():
        print(f"{name}: no report: {done.stderr.strip()[-100:] or 'too slow'}")
        return labelled + Counter(failures=1), seconds
    report = json.loads(done.stdout)
    steps = [step for step in report["steps"] if Path(step["file"]).name == path.name]
    return labelled + compared(name, document, report["verdict"], steps), seconds


def summary(counts):
    """The counts of some documents as one line."""
    return (
        "{documents} documents: {alarms} false alarms; {passes} false passes; "
        "of {mistakes} mistakes, {found} found and {pointed} pointed at; "
        "of {steps} steps, {decided} decided and {doubts} doubted; {failures} without a report"
    ).format_map(counts)


def main():
    options = argument_parser(__doc__).parse_args()
    documents = chosen_documents(options)
    if absent := sorted({d["repository"] for d in documents if not is_fetched(d, options.clones)}):
        sys.exit(f"run clone.py first; these are missing: {' '.join(absent)}")
    import_time = min(timed(sys.executable, "-c", "import sympy")[1] for _ in range(3))
    tuned, others, times = Counter(), Counter(), []
    for document in documents:
        counts, seconds = scored(document, options.clones)
        (tuned if document["tuned_on"] else others).update(counts)
        times.append(seconds / import_time)
    total = tuned + others
    for group, counts in (("Not tuned on", others), ("Tuned on", tuned), ("All", total)):
        if counts:
            print(f"{group}, {summary(counts)}")
    print(f"Time, in `import sympy`: median {statistics.median(times):.1f}, worst {max(times):.1f}")
    return 1 if total["failures"] else 0


if __name__ == "__main__":
    sys.exit(main())
