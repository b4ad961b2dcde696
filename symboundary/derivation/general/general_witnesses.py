"""Theorems that back the fixed sentences of a general derivation. Nothing here is printed."""

from collections.abc import Iterable

from symboundary.document.blocks import ANY, FIRST, SECOND
from symboundary.document.quantities import ZERO, is_zero, of_pair
from symboundary.document.writer import Writer
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr, Relation, Role
from symboundary.model.discriminant import log_joint
from symboundary.proof.kernel import Kernel
from symboundary.proof.prover import Prover
from symboundary.proof.theorems import Theorem

X = names.point()
_MEANS = names.mean(FIRST), names.mean(SECOND)


def constant_coefficients(writer: Writer, coefficients: Iterable[w.Named]) -> list[Theorem]:
    """Proves that no coefficient hides an x, so the boundary has the degree that it seems to."""
    origin = w.times(ZERO, X)
    return [writer.kernel.equal(c, names.at(c.value, origin)) for c in coefficients]


def free_of_priors(writer: Writer, expression: Expr) -> Theorem:
    """Proves that the expression has the value that it would have with equal priors."""

    def even(node: Expr) -> Expr:
        if isinstance(node, w.Name) and node.role == Role.PRIOR:
            return w.number(1, 2)
        return even(node.value) if isinstance(node, w.Named) else w.map_children(node, even)

    return writer.kernel.equal(expression, even(expression))


def shift_from_midpoint(
    writer: Writer, plane: Expr, bias: w.Named, prior: Expr, precision: Expr
) -> list[Theorem]:
    """Proves that the priors do not turn the plane, and give the midpoint to the likelier class.

    The first class leads more and more towards its own mean, so the plane lies beyond the
    midpoint, on the side of the less probable one.
    """
    at_midpoint = names.at(plane, w.times(w.number(1, 2), w.add(*_MEANS)))
    gap, ends = w.minus(*_MEANS), [names.at(plane, mean) for mean in _MEANS]
    metric = w.relabel(precision, {ANY: FIRST})
    apart = Kernel(Prover(given=[Relation(_MEANS[0], "!=", _MEANS[1])]))
    return [
        free_of_priors(writer, w.minus(plane, bias)),
        writer.kernel.equal(at_midpoint, w.Log(w.Fraction(*of_pair(prior)))),
        writer.kernel.equal(w.minus(*ends), w.times(w.Transpose(gap), metric, gap)),
        apart.compare(w.times(w.Transpose(gap), w.inverse(names.covariance()), gap), ">", ZERO),
    ]


def narrower(writer: Writer) -> Theorem:
    """The supposition that the first class has the smaller variance."""
    return writer.kernel.suppose(names.deviation(FIRST), "<", names.deviation(SECOND))


def degenerate_boundaries() -> list[Theorem]:
    """Proves two examples with diagonal covariances: a pair of lines, and an empty region."""

    def score(first: int, second: int, prior: Expr) -> Expr:
        spread = w.Grid(((w.number(first), ZERO), (ZERO, w.number(second))))
        return log_joint(w.Density(X, w.Grid(((ZERO,), (ZERO,))), spread), prior)

    kernel, half, entries = Kernel(Prover(2)), w.number(1, 2), (names.point("1"), names.point("2"))
    crossed = w.minus(score(1, 4, half), score(4, 1, half))
    nested = w.minus(score(1, 1, w.number(1, 10)), score(4, 4, w.number(9, 10)))
    return [
        kernel.equivalent(is_zero(crossed), is_zero(w.times(w.minus(*entries), w.add(*entries)))),
        kernel.compare(nested, "<", ZERO),
    ]
