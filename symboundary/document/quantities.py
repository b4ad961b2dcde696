"""The named quantities that derivations share. Each role has a spelling in every notation."""

from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr, Name, Named, Relation, Shape
from symboundary.model.discriminant import log_joint

ZERO = w.number(0)


def named(
    role: str,
    value: Expr,
    shape: Shape = Shape.SCALAR,
    of_class: str | None = None,
    feature: str | None = None,
) -> Named:
    return Named(Name(role, shape, of_class, feature), value)


def discriminant(label: str, value: Expr) -> Named:
    return named("discriminant", value, of_class=label)


def defined_discriminant(label: str, density: w.Density, prior: Expr) -> Named:
    """gᵢ(x) by name, meaning ln p(x | class) + ln P(class)."""
    likelihood = named("likelihood", density, of_class=label)
    return discriminant(label, log_joint(likelihood, prior))


def is_zero(expression: Expr) -> Relation:
    return Relation(expression, "=", ZERO)


def affine(linear: Expr, constant: Expr) -> Expr:
    return w.add(w.times(w.Transpose(linear), names.point()), constant)


def quadric(quadratic: Expr, linear: Expr, constant: Expr) -> Expr:
    x = names.point()
    return w.add(w.times(w.Transpose(x), quadratic, x), affine(linear, constant))
