"""The derivative of a written scalar, as a written expression."""

from dataclasses import dataclass, replace

from symboundary.exact.rational import Undecidable
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.functions import FUNCTIONS
from symboundary.expressions.shapes import shape_of
from symboundary.expressions.written import Expr, Name, Over, Shape

_ZERO, _ONE = w.number(0), w.number(1)


def derivative(expression: Expr, name: w.Variable) -> Expr:
    """The partial derivative of a scalar in a scalar name, wherever both are defined.

    All other names are held fixed, also the other priors. The result is not simplified. Raises
    Undecidable where no rule applies, as for an array that depends on the name.

    >>> from symboundary.expressions.conversion import to_sympy
    >>> t = Name("t")
    >>> to_sympy(derivative(w.times(t, w.Log(t)), t))
    log(t) + 1
    >>> squares = w.sum_over(Over.FEATURES, "j", w.square(names.point("j")))
    >>> to_sympy(derivative(squares, names.point("2")), dimension=3)
    2*x2
    """
    if shape_of(expression) != Shape.SCALAR or shape_of(name) != Shape.SCALAR:
        raise Undecidable("only a scalar is differentiated, and in a scalar")
    if name in names.COUNTS.values():
        raise Undecidable("nothing is differentiated in a count")
    return _Differentiator(name).slope(expression)


@dataclass(frozen=True)
class _Differentiator:
    """Differentiates in `variable`. What does not depend on it gives exactly the number 0."""

    variable: w.Variable
    # The indices of the enclosing binders, which have already allowed for being the variable's.
    bound: frozenset[tuple[Over, str]] = frozenset()
    # The kinds of index in which the variable has taken on that of an enclosing binder.
    taken: frozenset[Over] = frozenset()

    def slope(self, node: Expr) -> Expr:
        result = self._by_rule(node)
        if result != _ZERO and shape_of(node) != Shape.SCALAR:
            raise Undecidable("an array depends on the variable")
        return result

    def _by_rule(self, node: Expr) -> Expr:
        match node:
            case Name() | w.Parameter():
                return _ONE if self._is_variable(node) else _ZERO
            case w.Named(name, _) if self._is_variable(name):
                raise Undecidable("the variable stands for a formula")
            case w.Binder():
                return self._of_binder(node)
            case w.Integral():
                return self.slope(names.integral_formula(node))
        slopes = [self.slope(child) for child in w.children(node)]
        if all(slope == _ZERO for slope in slopes):
            return _ZERO
        if isinstance(node, w.Density) and shape_of(node.point) == Shape.SCALAR:
            return self.slope(names.density_formula(node, scalar=True))
        return _chained(node, slopes)

    def _is_variable(self, leaf: w.Variable) -> bool:
        variable = self.variable
        if not (isinstance(leaf, Name) and isinstance(variable, Name)):
            return leaf == variable
        differing = {over for over in Over if over.index_of(leaf) != over.index_of(variable)}
        if leaf.shape != Shape.SCALAR:
            # An array holds the entry at any feature, unless a binder has chosen one.
            if variable.feature is None or Over.FEATURES in self.taken:
                return False
            differing.discard(Over.FEATURES)
        if leaf.role != variable.role or any(self._differ(k, leaf, variable) for k in differing):
            return False
        if differing:
            raise Undecidable("a free index may or may not be the variable's")
        return True

    def _differ(self, over: Over, leaf: Name, variable: Name) -> bool:
        """Whether two indices that are spelt differently are to be taken as different."""
        own, wanted = over.index_of(leaf), over.index_of(variable)
        if own is None or wanted is None or over is Over.CLASSES:
            return True
        is_settled = (over, own) in self.bound or over in self.taken
        return is_settled or (own.isdecimal() and wanted.isdecimal())

    def _of_binder(self, node: w.Binder) -> Expr:
        over, variable = node.over, self.variable
        if node.gather is w.Gather.PRODUCT:
            return _product(node, self.slope(w.sum_over(over, node.index, w.Log(node.body))))
        own = over.index_of(variable) if isinstance(variable, Name) else None
        node = w.avoiding(node, {own})
        inside = replace(self, bound=self.bound | {(over, node.index)})
        each = inside.slope(node.body)
        everywhere = _ZERO if each == _ZERO else replace(node, body=each)
        if not isinstance(variable, Name) or own is None or over in self.taken:
            return everywhere
        # In one term the index is the variable's own: Σⱼ xⱼ² has the slope 2x₁ in x₁.
        indexed = over.indexed(variable, node.index)
        term = replace(inside, variable=indexed, taken=self.taken | {over}).slope(node.body)
        return _sum(everywhere, w.with_indices(term, over, {node.index: own}))


def _chained(node: Expr, slopes: list[Expr]) -> Expr:
    """The derivative of a node, given those of its children. Those that vary are scalars."""
    match node:
        case w.Sum():
            return _sum(*slopes)
        case w.Neg():
            return w.Neg(slopes[0])
        case w.Product(factors):
            each = enumerate(slopes)
            return _sum(*(_product(*factors[:k], slope, *factors[k + 1 :]) for k, slope in each))
        case w.Fraction(top, bottom) if slopes[1] != _ZERO:
            above = _sum(_product(slopes[0], bottom), w.Neg(_product(top, slopes[1])))
            return w.Fraction(above, w.square(bottom))
        case w.Fraction(_, bottom):
            return w.Fraction(slopes[0], bottom)
        case w.Power(base, exponent):
            return _sum(
                _product(exponent, _lowered(base, exponent), slopes[0]),
                _product(node, w.Log(base), slopes[1]),
            )
        case w.Named() | w.Group() | w.Struck() | w.Transpose() | w.Det() | w.Trace():
            return slopes[0]
        case w.Norm(operand):
            return _chained(w.Abs(operand), slopes)
        case w.Unary(operand) if type(node) in FUNCTIONS:
            return _product(FUNCTIONS[type(node)].derivative(operand), slopes[0])
    raise Undecidable(f"{type(node).__name__} has no derivative")


def _lowered(base: Expr, exponent: Expr) -> Expr:
    """The power whose exponent is less by one."""
    if not isinstance(exponent, w.Number):
        return w.Power(base, w.minus(exponent, _ONE))
    lower = exponent.value - 1
    return _ONE if lower == 0 else base if lower == 1 else w.Power(base, w.Number(lower))


def _sum(*terms: Expr) -> Expr:
    return w.add(*(term for term in terms if term != _ZERO))


def _product(*factors: Expr) -> Expr:
    return _ZERO if _ZERO in factors else w.times(*(f for f in factors if f != _ONE))
