"""The passes from a document to its report."""

from collections import Counter

from symboundary.checking import report
from symboundary.checking.claims.claim import PASSED_OVER
from symboundary.checking.claims.collecting import claims
from symboundary.checking.passages.scopes import passages
from symboundary.checking.report import NOTE, Findings
from symboundary.checking.verdicts.blame import findings
from symboundary.model.assumptions import Assumption
from symboundary.model.parameters import Parameters
from symboundary.reading import statements
from symboundary.reading.whole_document import SourceDocument

_PASSED = {NOTE: "formulas with only a note", PASSED_OVER: PASSED_OVER}


def check(
    document: SourceDocument,
    assumption: Assumption | None = None,
    parameters: Parameters | None = None,
) -> Findings:
    items = statements.items(document.parts)
    found = findings(claims(passages(items, assumption, parameters)))
    steps = [
        report.step(
            claim.span, f.verdict, f.message, f.conditions, f.counterexample, f.edits, f.repaired
        )
        for claim, f in found
        if f.verdict and f.verdict != PASSED_OVER
    ]
    passed_over = Counter(_PASSED[f.verdict] for _, f in found if f.verdict in _PASSED)
    return report.assemble(document, steps, passed_over)
