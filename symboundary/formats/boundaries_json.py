"""A model's boundaries as JSON, in which every value is exact however long it is."""

from typing import Any

from symboundary import progress
from symboundary.derivation.worked.results_only import proved_expressions
from symboundary.derivation.worked_model import WorkedModel, fits
from symboundary.exact.plain import plain
from symboundary.expressions import written as w
from symboundary.formats.options import Options
from symboundary.notation.latex_printer import LatexPrinter
from symboundary.notation.spelling import Spelling
from symboundary.regions import least_risk
from symboundary.regions.arrangement import Pair
from symboundary.regions.pair_quadrics import is_quadric


def equation(subject: WorkedModel, pair: Pair, options: Options) -> str:
    """A boundary as LaTeX: exact where that is readable, and otherwise in decimals."""
    parameters, scribe = subject.parameters, subject.scribe
    if is_quadric(parameters, *pair):
        monomials = list(subject.shapes.quadric(pair).monomials())
        left = scribe.polynomial(monomials, not fits(coefficient for coefficient, _ in monomials))
    else:
        terms = []
        for k, height in least_risk.heights(parameters, *pair).items():
            monomials = list(parameters.discriminants[k].exponent.monomials())
            rounded = not fits([height, *(coefficient for coefficient, _ in monomials)])
            power = w.Exp(scribe.polynomial(monomials, rounded))
            terms.append((scribe.rounded if rounded else scribe.term)(height, power))
        left = w.add(*terms)
    spelling = Spelling(options.notation, subject.labels, one_dimensional=parameters.dimension == 1)
    printer = LatexPrinter(spelling, options.digits)
    return printer.box(left).text + printer.sign("≈" if printer.rounds(left) else "=").text + "0"


def boundaries(subject: WorkedModel, options: Options) -> dict[str, Any]:
    """All of it has been proved or, for shapes and regions, computed twice."""
    parameters, expressions = subject.parameters, proved_expressions(subject)
    names = parameters.decisions

    def entry(pair: Pair) -> dict[str, Any]:
        quadric = subject.boundaries.get(pair)
        return {
            "classes": [names[k] for k in pair],
            "expression": plain(expressions[pair]),
            "quadratic": quadric and [list(map(plain, row)) for row in quadric.quadratic],
            "linear": quadric and list(map(plain, quadric.linear)),
            "constant": quadric and plain(quadric.constant),
            "latex": equation(subject, pair, options),
            "shape": subject.shapes.name(pair),
            "on_surface": subject.surface.on_surface[min(pair), max(pair)],
        }

    return {
        "features": list(parameters.features),
        "classes": [c.name for c in parameters.classes],
        "assumption": parameters.assumption.value,
        "symbols": [symbol.name for symbol in parameters.symbols],
        "boundaries": list(
            map(entry, progress.track(subject.decision_pairs, "writing boundaries"))
        ),
        "junctions": [
            {"classes": [names[k] for k in j.classes], "point": list(map(plain, j.point))}
            for j in subject.surface.junctions
        ],
    }
