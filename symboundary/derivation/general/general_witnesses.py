"""Proofs of what the fixed sentences of a general derivation say. Nothing here is printed."""

from collections.abc import Iterable

from symboundary.document.blocks import ANY, FIRST, SECOND
from symboundary.document.quantities import ZERO, defined_discriminant
from symboundary.document.writer import Writer
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr, Relation, Role
from symboundary.proof.kernel import Kernel
from symboundary.proof.prover import Prover
from symboundary.proof.theorems import Theorem

X = names.point()
_MEANS = names.mean(FIRST), names.mean(SECOND)


def quadratic_part(writer: Writer, difference: Expr, first: Expr, second: Expr) -> None:
    """The quadratic terms cancel exactly if the two inverse covariances are equal."""
    origin, opposite = (names.at(difference, w.times(w.number(k), X)) for k in (0, -1))
    curvature = w.add(difference, opposite, w.times(w.number(-2), origin))
    writer.kernel.equal(curvature, w.times(w.Transpose(X), w.minus(second, first), X))


def constant_coefficients(writer: Writer, coefficients: Iterable[w.Named]) -> None:
    """No coefficient hides an x, so the boundary has the degree that it seems to have."""
    for coefficient in coefficients:
        writer.kernel.equal(coefficient.value, names.at(coefficient.value, w.times(ZERO, X)))


def free_of_priors(writer: Writer, expression: Expr) -> None:
    def even(node: Expr) -> Expr:
        if isinstance(node, w.Name) and node.role == Role.PRIOR:
            return w.number(1, 2)
        return even(node.value) if isinstance(node, w.Named) else w.map_children(node, even)

    writer.kernel.equal(expression, even(expression))


def shift_from_midpoint(
    writer: Writer, plane: Expr, bias: w.Named, prior: Expr, precision: Expr
) -> None:
    """The priors do not turn the plane, and give the midpoint to the more probable class.

    The first class leads more and more towards its own mean, so the plane lies beyond the
    midpoint, on the side of the less probable one.
    """
    free_of_priors(writer, w.minus(plane, bias))
    at_midpoint = names.at(plane, w.times(w.number(1, 2), w.add(*_MEANS)))
    first, second = (w.relabel(prior, {ANY: label}) for label in (FIRST, SECOND))
    writer.kernel.equal(at_midpoint, w.Log(w.Fraction(first, second)))
    gap, ends = w.minus(*_MEANS), [names.at(plane, mean) for mean in _MEANS]
    metric = w.relabel(precision, {ANY: FIRST})
    writer.kernel.equal(w.minus(*ends), w.times(w.Transpose(gap), metric, gap))
    apart = Kernel(Prover(given=[Relation(_MEANS[0], "!=", _MEANS[1])]))
    apart.compare(w.times(w.Transpose(gap), w.inverse(names.covariance()), gap), ">", ZERO)


def narrower(writer: Writer) -> Theorem:
    """The supposition that the first class has the smaller variance."""
    return writer.suppose(names.deviation(FIRST), "<", names.deviation(SECOND))


def degenerate_boundaries() -> None:
    """A pair of lines, and a class that wins nowhere, each from diagonal covariances."""

    def score(first: int, second: int, prior: Expr) -> Expr:
        spread = w.Grid(((w.number(first), ZERO), (ZERO, w.number(second))))
        return defined_discriminant(
            ANY, w.Density(X, w.Grid(((ZERO,), (ZERO,))), spread), prior
        ).value

    def difference(first: Expr, second: Expr) -> Expr:
        return w.minus(w.relabel(first, {ANY: FIRST}), w.relabel(second, {ANY: SECOND}))

    kernel, half, entries = Kernel(Prover(2)), w.number(1, 2), (names.point("1"), names.point("2"))
    lines = Relation(w.times(w.minus(*entries), w.add(*entries)), "=", ZERO)
    kernel.equivalent(Relation(difference(score(1, 4, half), score(4, 1, half)), "=", ZERO), lines)
    kernel.compare(
        difference(score(1, 1, w.number(1, 10)), score(4, 4, w.number(9, 10))), "<", ZERO
    )
