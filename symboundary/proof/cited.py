"""The closed list of results that are cited and not proved.

A caller gives the ingredients and never the formula. Where a result gives a name its value, the
theorem's `first` is that name, to go on with. The examples are set up as in `kernel.py`.
"""

from collections.abc import Sequence
from enum import StrEnum

from symboundary.expressions import written as w
from symboundary.expressions.shapes import shape_of
from symboundary.expressions.written import Density, Expr, Name, Named, Shape
from symboundary.proof.evaluation import is_constant
from symboundary.proof.kernel import Kernel
from symboundary.proof.prover import Prover
from symboundary.proof.theorems import Basis, Refuted, Statement, Theorem, _theorem

_ONE = w.number(1)


class CitedResult(StrEnum):
    """The results that a sentence cites by name. The density and Φ are defined in `names.py`."""

    BAYES_RULE = "Bayes' rule"
    MAXIMUM_LIKELIHOOD = "maximum likelihood"
    NEYMAN_PEARSON = "the Neyman–Pearson lemma"
    MINIMAX = "the minimax theorem"
    FISHER = "Fisher's criterion"


def linear_function(name: Name, variable: Expr, weight: Expr, bias: Expr, of: Density) -> Theorem:
    """⊢ name = the normal density of `variable` = weightᵀx + bias, where x has the density `of`.

    >>> normal = Density(Name("x"), Name("m"), Name("v"))
    >>> show(linear_function(Name("p"), Name("y"), a, b, of=normal))
    ⊢ p = 𝒩(y; am + b, ava)  (cited)
    """
    row = weight if shape_of(weight) == Shape.SCALAR else w.Transpose(weight)
    mean = w.times(row, of.mean) if bias == w.number(0) else w.add(w.times(row, of.mean), bias)
    return _named(name, Density(variable, mean, w.times(row, of.covariance, weight)))


def marginal(name: Name, density: Density, kept: Sequence[int]) -> Theorem:
    """⊢ name = the density of the features at these positions, from 0, of written-out arrays.

    >>> point, mean = w.Grid(((a,), (b,))), w.Grid(((zero,), (one,)))
    >>> show(marginal(Name("p"), Density(point, mean, w.Grid(((one, one), (one, two)))), [1]))
    ⊢ p = 𝒩(b; 1, 2)  (cited)
    """

    def block(array: Expr, columns: Sequence[int]) -> Expr:
        rows: list[list[Expr]]
        match array:
            case Name(shape=Shape.COLUMN):
                rows = [[array.entry(str(i + 1))] for i in kept]
            case Named(_, value):
                return block(value, columns)
            case w.Grid(entries):
                rows = [[entries[i][j] for j in columns] for i in kept]
            case _:
                raise Refuted("a marginal is taken of arrays that are written out")
        return w.Grid(tuple(map(tuple, rows))) if len(kept) > 1 else rows[0][0]

    point, mean = block(density.point, [0]), block(density.mean, [0])
    return _named(name, Density(point, mean, block(density.covariance, kept)))


def chernoff_exponent(name: Name, s: Expr, first: Density, second: Density) -> Theorem:
    """⊢ name = k(s) = −ln ∫ p₁ˢ p₂¹⁻ˢ. At ½ it takes the usual form of Bhattacharyya's.

    >>> first, second = Density(Name("x"), a, two), Density(Name("x"), b, two)
    >>> show(chernoff_exponent(Name("k"), w.number(1, 2), first, second))
    ⊢ k = (1/8)((a − b)²/2)  (cited)
    """
    gap, own, other = w.minus(first.mean, second.mean), first.covariance, second.covariance
    is_scalar, rest = shape_of(own) == Shape.SCALAR, w.minus(_ONE, s)

    def size(matrix: Expr) -> Expr:
        return matrix if is_scalar else w.Det(matrix)

    if s == w.number(1, 2):
        scale: Expr = w.number(1, 8)
        mixed: Expr = w.Fraction(w.add(own, other), w.number(2))
        apart: Expr = w.Sqrt(w.times(size(own), size(other)))
    else:
        scale = w.Fraction(w.times(s, rest), w.number(2))
        mixed = w.add(w.times(rest, own), w.times(s, other))
        apart = w.times(w.Power(size(own), rest), w.Power(size(other), s))
    spread = w.times(w.number(1, 2), w.Log(w.Fraction(size(mixed), apart)))
    mixed = own if own == other else mixed
    distance = w.times(w.Transpose(gap), w.inverse(mixed), gap)
    shift = w.times(scale, w.Fraction(w.square(gap), mixed) if is_scalar else distance)
    return _named(name, shift if own == other else w.add(shift, spread))


def chernoff_bound(
    error: Name | Named, first: Expr, second: Expr, s: Expr, exponent: Expr
) -> Theorem:
    """⊢ error ≤ P₁ˢ P₂¹⁻ˢ exp(−k(s)), for the Bayes error, the two priors and 0 ≤ s ≤ 1.

    >>> show(chernoff_bound(Name("error"), a, b, w.number(1, 2), Name("k")))
    ⊢ P(error) ≤ √(ab) exp(−k)  (cited)
    """
    kernel = Kernel(Prover())
    kernel.compare(kernel.compare(w.number(0), "<=", s), "<=", _ONE)
    priors = w.times(w.Power(first, s), w.Power(second, w.minus(_ONE, s)))
    if s == w.number(1, 2):
        priors = w.Sqrt(w.times(first, second))
    bound = w.times(priors, w.Exp(w.Neg(exponent)))
    if not isinstance(error, Name | Named):
        raise Refuted("the bound is on the Bayes error, by its name")
    if is_constant(w.minus(error, bound)):
        kernel.compare(error, "<=", bound)
    return _theorem(Statement(error, (("<=", bound),)), Basis.CITED)


def _named(name: Name, value: Expr) -> Theorem:
    return _theorem(Statement(Named(name, value), (("=", value),)), Basis.CITED)
