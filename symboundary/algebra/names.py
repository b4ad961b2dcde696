"""The quantities of a Gaussian classifier, as written expressions."""

from symboundary.algebra.written import (
    Component,
    Density,
    Det,
    Exp,
    Expr,
    Fraction,
    Name,
    Neg,
    Pi,
    Power,
    Shape,
    Sqrt,
    Transpose,
    inverse,
    minus,
    number,
    square,
    times,
)

DIMENSION = Name("dimension", positive=True)


def _shape(feature: str | None) -> Shape:
    return Shape.COLUMN if feature is None else Shape.SCALAR


def point(feature: str | None = None) -> Name:
    """The column x, or one entry of it."""
    return Name("x", _shape(feature), feature=feature)


def mean(of_class: str, feature: str | None = None) -> Name:
    return Name("mean", _shape(feature), of_class, feature)


def covariance(of_class: str | None = None) -> Name:
    return Name("covariance", Shape.MATRIX, of_class, positive=True)


def deviation(of_class: str | None = None, feature: str | None = None) -> Name:
    """A standard deviation σ; without a class or a feature it is shared by them all."""
    return Name("deviation", Shape.SCALAR, of_class, feature, positive=True)


def prior(of_class: str) -> Name:
    return Name("prior", Shape.SCALAR, of_class, positive=True)


def is_point(node: Expr) -> bool:
    """Whether the node is x or an entry of x."""
    operand = node.operand if isinstance(node, Component) else node
    return isinstance(operand, Name) and operand.role == "x"


def density_formula(density: Density, *, scalar: bool) -> Expr:
    """The definition of the normal density, which the prover takes as given."""
    offset, spread = minus(density.point, density.mean), density.covariance
    two_pi = times(number(2), Pi())
    if scalar:
        exponent: Expr = Fraction(square(offset), times(number(2), spread))
        scale: Expr = Sqrt(times(two_pi, spread))
    else:
        exponent = times(number(1, 2), Transpose(offset), inverse(spread), offset)
        scale = times(
            Power(two_pi, Fraction(DIMENSION, number(2))), Power(Det(spread), number(1, 2))
        )
    return times(Fraction(number(1), scale), Exp(Neg(exponent)))
