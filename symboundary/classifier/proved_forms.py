"""The discriminants in the forms that floats evaluate well, each proved from the densities.

The proofs hold in every dimension, so they are made once. `compiled.py` turns each proved
expression, and the definitions of its coefficients, into numpy.
"""

from dataclasses import dataclass
from functools import cache

from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr, Name, Named, Shape
from symboundary.model.discriminant import log_joint
from symboundary.proof.kernel import Kernel
from symboundary.proof.prover import Prover

# Any class, and the first one, with which the others are compared.
_OWN, FIRST = "k", "1"
_X, _HALF = names.point(), w.number(1, 2)


@dataclass(frozen=True)
class ProvedForm:
    """An expression that is proved equal to a discriminant, or to a difference of two.

    Its names are defined in terms of x and of the model's means, priors and covariances.
    """

    expression: Expr

    def named(self, role: str) -> Named:
        """The coefficient with this role, and its definition."""
        found = (node for node in w.walk(self.expression) if isinstance(node, Named))
        return next(node for node in found if node.name.role == role)


def _named(role: str, value: Expr, shape: Shape = Shape.SCALAR, label: str = _OWN) -> Named:
    return Named(Name(role, shape, label), value)


def _discriminant(label: str, covariance: Expr) -> Expr:
    return log_joint(w.Density(_X, names.mean(label), covariance), names.prior(label))


def _proved(truth: Expr, expression: Expr) -> ProvedForm:
    return ProvedForm(Kernel(Prover()).equal(truth, expression).parts[-1])


def _inner(left: Expr, *rest: Expr) -> Expr:
    return w.Product((w.Transpose(left), *rest))


def _offset(label: str) -> Named:
    return _named("offset", w.minus(_X, names.mean(label)), Shape.COLUMN, label)


def _step() -> Named:
    return _named("step", w.minus(names.mean(_OWN), names.mean(FIRST)), Shape.COLUMN)


def _half_precision(label: str) -> Named:
    precision = _named("precision", w.inverse(names.covariance(label)), Shape.MATRIX, label)
    return _named("half_precision", w.Neg(w.times(_HALF, precision)), Shape.MATRIX, label)


def _height(label: str) -> Named:
    """A class's discriminant at its own mean."""
    spread = _named("log_determinant", w.Log(w.Det(names.covariance(label))), label=label)
    return _named("height", w.minus(w.Log(names.prior(label)), w.times(_HALF, spread)), label=label)


@cache
def linear(*, centred: bool) -> ProvedForm:
    """g_k − g_1 under a shared covariance: wᵀ(x − μ_1) + b, or wᵀx + b."""
    covariance = names.covariance()
    weights = _named("weights", w.times(w.inverse(covariance), _step()), Shape.COLUMN)
    odds = w.Log(w.Fraction(names.prior(_OWN), names.prior(FIRST)))
    bias = w.minus(odds, w.times(_HALF, _inner(weights, _step())))
    if not centred:
        bias = w.minus(bias, _inner(weights, names.mean(FIRST)))
    return _proved(
        w.minus(_discriminant(_OWN, covariance), _discriminant(FIRST, covariance)),
        w.add(_inner(weights, _offset(FIRST) if centred else _X), _named("bias", bias)),
    )


@cache
def quadratic() -> ProvedForm:
    """g_k about its own mean, without the term in ln 2π that all classes share."""
    shared = w.times(_HALF, names.DIMENSION, w.Log(w.times(w.number(2), w.Pi())))
    offset = _offset(_OWN)
    return _proved(
        w.add(_discriminant(_OWN, names.covariance(_OWN)), shared),
        w.add(_inner(offset, _half_precision(_OWN), offset), _height(_OWN)),
    )


@cache
def quadratic_difference() -> ProvedForm:
    """g_k − g_1 about μ_1, which saves centring the points once for each class."""
    own, first, offset = _half_precision(_OWN), _half_precision(FIRST), _offset(FIRST)
    curvature = _named("curvature", w.minus(own, first), Shape.MATRIX)
    weights = _named("weights", w.times(w.number(-2), own, _step()), Shape.COLUMN)
    bias = w.add(_height(_OWN), w.Neg(_height(FIRST)), _inner(_step(), own, _step()))
    return _proved(
        w.minus(*(_discriminant(label, names.covariance(label)) for label in (_OWN, FIRST))),
        w.add(_inner(offset, curvature, offset), _inner(weights, offset), _named("bias", bias)),
    )
