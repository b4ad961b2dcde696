"""A normal form, written out again, has the value of the expression that it came from."""

import random
from contextlib import suppress

from symboundary.exact.rational import Undecidable
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.intervals import evaluate
from symboundary.expressions.samples import Sample
from symboundary.expressions.shapes import shape_of
from symboundary.expressions.written import Shape
from symboundary.expressions.written import Transpose as T
from symboundary.proof import atoms
from symboundary.proof.prover import Prover

S, V, M = Shape.SCALAR, Shape.COLUMN, Shape.MATRIX


def leaves(shape, features, label):
    if shape == V:
        return [names.point(), names.mean(label)]
    if shape == M:
        diagonal = w.diag("j", names.deviation(label, "j"))
        return [names.covariance(label), w.Name("M", M), w.Identity(), diagonal]
    entries = [entry(label, j) for j in features for entry in (names.mean, names.deviation)]
    return [w.number(2), names.prior(label), names.DIMENSION, *entries, *entries]


def over_observations(source, factor, features):
    point = names.observation("m")
    own = source.choice([w.Norm(point), *(names.observation("m", j) for j in features)])
    gather = source.choice([w.Gather.SUM, w.Gather.PRODUCT])
    return w.Binder(gather, w.Over.OBSERVATIONS, "m", w.Exp(w.minus(own, factor)))


def expression(source, shape, depth, features=(), labels=("a",)):
    """Indices are reused and nested, to invite their capture."""
    if depth == 0 or source.random() < 0.15:
        return source.choice(leaves(shape, features, source.choice(labels)))
    j, k = source.choice("jk"), source.choice("lma")

    def part(shape, feature=(), label=()):
        return expression(source, shape, depth - 1, (*features, *feature), (*labels, *label))

    makers = [lambda: w.minus(part(shape), part(shape)), lambda: w.Product((part(S), part(shape)))]
    makers += {
        S: [
            lambda: w.sum_over(w.Over.FEATURES, j, part(S, feature=j)),
            lambda: w.product_over(w.Over.FEATURES, j, part(S, feature=j)),
            lambda: w.sum_over(w.Over.CLASSES, k, part(S, label=k)),
            lambda: w.Product((T(part(V)), part(M), part(V))),
            lambda: source.choice([w.Trace, w.Det])(part(M)),
            lambda: w.product_over(w.Over.CLASSES, k, part(S, label=k)),
            lambda: over_observations(source, part(S), features),
            lambda: w.Norm(part(V)),
            lambda: source.choice([w.Log, w.inverse])(part(S)),
        ],
        V: [lambda: w.Product((part(M), part(V))), lambda: w.column(j, part(S, feature=j))],
        M: [
            lambda: w.Product((part(M), part(M))),
            lambda: source.choice([T, w.inverse, w.Sqrt, w.square])(part(M)),
            lambda: w.Product((part(V), T(part(V)))),
            lambda: w.diag(j, part(S, feature=j)),
        ],
    }[shape]
    return source.choice(makers)()


def test_a_normal_form_keeps_the_value():
    compared = 0
    for seed in range(300):
        original = expression(random.Random(seed), S, 3)
        with suppress(Undecidable):
            back = atoms.readable(atoms.written(Prover().normal.value(original)))
            (gap,) = evaluate(w.minus(original, back), Sample(3, seed, ("a", "b", "c"), 23, 11))
            assert gap.contains(0), seed
            compared += gap.is_finite()
    assert compared > 200


def test_shapes_are_inferred():
    for seed in range(100):
        for shape in (S, V, M):
            assert shape_of(expression(random.Random(seed), shape, 3)) == shape
