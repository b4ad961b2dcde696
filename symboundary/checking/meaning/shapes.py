"""Whether an expression is a scalar, a vector or a matrix. The prover finds what does not fit."""

from symboundary.algebra import written as w
from symboundary.algebra.written import Expr, Shape

_TURNED = {Shape.COLUMN: Shape.ROW, Shape.ROW: Shape.COLUMN}


def shape(node: Expr) -> Shape:
    match node:
        case w.Name() as name:
            return name.shape
        case w.Named(name, _):
            return name.shape
        case w.Identity() | w.Diag():
            return Shape.MATRIX
        case w.Column():
            return Shape.COLUMN
        case w.Grid(rows):
            if len(rows) == 1:
                return Shape.ROW if len(rows[0]) > 1 else Shape.SCALAR
            return Shape.MATRIX if len(rows[0]) > 1 else Shape.COLUMN
        case w.Transpose(inner):
            own = shape(inner)
            return _TURNED.get(own, own)
        case w.Sum(terms):
            return next((s for s in map(shape, terms) if s is not Shape.SCALAR), Shape.SCALAR)
        case w.Product(factors):
            runs = open_runs(factors)
            return Shape.MATRIX if len(runs) > 1 else runs[0] if runs else Shape.SCALAR
        case w.Neg(inner) | w.Group(inner) | w.Struck(inner) | w.Sqrt(inner):
            return shape(inner)
        case w.Fraction(inner, _) | w.Power(inner, _) | w.FeatureSum(_, inner):
            return shape(inner)
        case w.ClassSum(_, inner):
            return shape(inner)
    return Shape.SCALAR


def open_runs(factors: tuple[Expr, ...] | list[Expr]) -> list[Shape]:
    """The shapes that are left once each run from a row to a column has become a scalar."""
    runs: list[Shape] = []
    for own in map(shape, factors):
        if own is Shape.SCALAR:
            continue
        if runs and runs[-1] is not Shape.COLUMN and own is not Shape.ROW:
            left = runs.pop()
            if (left, own) == (Shape.ROW, Shape.COLUMN):
                continue
            own = left if own is Shape.MATRIX else own
        runs.append(own)
    return runs


def is_scalar(node: Expr) -> bool:
    return shape(node) is Shape.SCALAR
