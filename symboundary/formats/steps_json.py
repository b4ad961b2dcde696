"""The steps and answers of a document as JSON."""

import json
from typing import Any

from symboundary.document.blocks import Document, ProvedStep, Text
from symboundary.expressions.written import Expr, Relation
from symboundary.formats.options import Options
from symboundary.notation.latex_printer import LatexPrinter
from symboundary.notation.printer import Printer
from symboundary.notation.prose import sentence
from symboundary.notation.unicode_printer import UnicodePrinter


def dumps(report: dict[str, Any]) -> str:
    """A report as indented JSON, with its letters unescaped."""
    return json.dumps(report, indent=2, ensure_ascii=False) + "\n"


def plain_text(document: Document, text: Text, options: Options) -> str:
    """A sentence of the document in Unicode."""
    return sentence(UnicodePrinter(options.spelling(document), options.digits), text, str, str)


def reason(document: Document, step: ProvedStep, options: Options) -> str:
    """The sentence that explains a step, without the punctuation that led to its display."""
    return plain_text(document, step.reason, options).rstrip(":,")


def steps(document: Document, options: Options) -> dict[str, Any]:
    """The document's `title`, `steps` and `answers`, ready for JSON."""
    printer = LatexPrinter(options.spelling(document), options.digits)
    listed = [
        {
            "latex": _latex(printer, step.formula),
            "reason": reason(document, step, options),
            "verdict": step.verdict,
        }
        for step in document.steps
    ]
    title = plain_text(document, document.title, options)
    answers = [question.plain() for question in document.results]
    return {"title": title, "steps": listed, "answers": answers}


def _latex(printer: Printer, formula: Expr | Relation) -> str:
    if not isinstance(formula, Relation):
        return printer.box(formula).text
    rounds = formula.comparison == "=" and any(map(printer.rounds, (formula.left, formula.right)))
    sign = printer.sign("≈" if rounds else formula.comparison)
    return printer.box(formula.left).text + sign.text + printer.box(formula.right).text
