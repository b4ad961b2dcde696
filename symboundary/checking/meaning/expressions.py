"""Parsed formulas as written expressions, each a scalar, a vector or a matrix."""

from dataclasses import replace
from decimal import Decimal

import sympy as sp

from symboundary.algebra import written as w
from symboundary.algebra.written import Expr, Shape
from symboundary.checking import limits
from symboundary.checking.limits import Unreadable
from symboundary.checking.meaning import reach, shapes, sums
from symboundary.checking.meaning.calls import Calls, sigmoid
from symboundary.checking.meaning.context import Context, Findings, Frame
from symboundary.checking.meaning.reach import Unit
from symboundary.checking.meaning.readings import Reading
from symboundary.checking.meaning.scope import Scope
from symboundary.checking.meaning.vocabulary import Vocabulary
from symboundary.checking.reading import ellipses
from symboundary.checking.reading import syntax as t

_ONE = w.number(1)
_FUNCTIONS = {"exp": w.Exp, "det": w.Det, "tr": w.Trace, "sqrt": w.Sqrt, "abs": w.Abs}
_FUNCTIONS |= {"arctan": w.Arctan, "log": w.Log}
_MAX_DEPTH = 4 * limits.MAX_NESTING


class Meaning(Context):
    def __init__(
        self, scope: Scope, reading: Reading, *, scalar: bool, classes: tuple[str, ...]
    ) -> None:
        super().__init__(scope, reading, scalar=scalar, classes=classes)
        self.vocabulary = Vocabulary(self)
        self._calls = Calls(self, self.vocabulary)
        self._depth = 0
        self._plus = self._constants = True
        self._struck: int | None = None

    def side(
        self,
        node: t.Node,
        frame: Frame,
        *,
        constants: bool = False,
        plus: bool = True,
        struck: int | None = None,
    ) -> tuple[Expr, Findings]:
        """`plus` is the upper sign of ±. `struck` is what a struck factor becomes, if it goes."""
        self.found, self._depth = Findings(), 0
        self._constants, self._plus, self._struck = constants, plus, struck
        return self.read(node, frame), self.found

    def read(self, node: t.Node, frame: Frame) -> Expr:
        self.found.size += 1
        self._depth += 1
        if self.found.size > limits.MAX_FORMULA_NODES or self._depth > _MAX_DEPTH:
            raise Unreadable(
                f"with its names written out, a formula may have {limits.MAX_FORMULA_NODES:,} "
                f"parts, nested {limits.MAX_NESTING} deep"
            )
        try:
            return self._read(node, frame)
        finally:
            self._depth -= 1

    def _read(self, node: t.Node, frame: Frame) -> Expr:
        match node:
            case t.Numeral(digits):
                return _number(digits)
            case t.Symbol() if self._is_constant(node, frame):
                self.found.other_constant = True
                return _ONE
            case t.Symbol():
                return self.vocabulary.symbol(node, frame)
            case t.Terms():
                return self._sum(node, frame)
            case t.Factors() | t.Function():
                return self._product(self._units(node, frame), frame)
            case t.Bracket():
                return self._bracket(node, frame)
            case t.Raised():
                return self._power(node, frame)
            case t.Form():
                return self._form(node, frame)
            case t.Indexed(base, indices) if len(set(indices)) == 1:
                array = self.read(base, frame)
                if shapes.is_scalar(array) and not self.scalar:
                    raise Unreadable(f"cannot read the subscript '{indices[0]}'")
                return self.entry(array, frame.renamed(indices)[0])
            case t.Table(width, entries):
                if shortened := ellipses.of_table(node):
                    return self.read(shortened, frame)
                cells = [self.read(entry, frame) for entry in entries]
                return self.grid([cells[k : k + width] for k in range(0, len(cells), width)])
        raise Unreadable(f"cannot read {_described(node)}")

    def _is_constant(self, node: t.Node, frame: Frame) -> bool:
        return self._constants and not frame.values and self.vocabulary.is_constant(node, frame)

    def _sum(self, node: t.Terms, frame: Frame) -> Expr:
        terms: list[Expr] = []
        for sign, term in sums.with_scopes(ellipses.of_terms(node), self.reading):
            if self._is_constant(term, frame):
                inner = self._depth > 1 and not frame.definitions
                self.found.other_constant |= inner
                self.found.added_constant |= not inner
                continue
            value = self.read(term, frame)
            if self._struck is not None and t.is_form(term, "struck") and not _becomes(term):
                value = w.times(w.number(0), value)
            negative = sign == "-" or sign == ("∓" if self._plus else "±")
            terms.append(w.Neg(value) if negative else value)
        return w.add(*terms)

    def _units(self, node: t.Node, frame: Frame) -> list[Unit]:
        """The factors, with each function joined to its arguments."""
        units: list[Unit] = []
        node = ellipses.of_factors(node) if isinstance(node, t.Factors) else node
        joins = node.joins if isinstance(node, t.Factors) else ("",)
        for join, factor in zip(joins, t.factors_of(node), strict=True):
            bracket, last = t.core(factor), units[-1][1] if units else factor
            name = last.base if isinstance(last, t.Raised) else last
            if (
                units
                and not join
                and isinstance(bracket, t.Bracket)
                and isinstance(name, t.Symbol)
                and self._calls.is_call(name, bracket, frame, raised=name is not last)
            ):
                call = t.with_core(last, t.Form("call", (name, bracket)))
                units[-1] = units[-1][0], t.with_core(factor, call)
                continue
            units.append((join, factor))
        if sum(isinstance(unit, t.Function) for _, unit in units) > limits.MAX_NESTING:
            raise Unreadable(f"functions are nested more than {limits.MAX_NESTING} deep")
        return units

    def _product(self, units: list[Unit], frame: Frame) -> Expr:
        factors: list[Expr] = []
        at = 0
        while at < len(units):
            join, node = units[at]
            if (
                isinstance(node, t.Numeral)
                and at
                and not join
                and isinstance(units[at - 1][1], t.Numeral)
            ):
                raise Unreadable(f"two numbers stand side by side at '{node.digits[:20]}'")
            value, end = self._factor(units, at, frame)
            if join == "/":
                wide = reach.of_divisor(self.reading, units, at, end)
                if wide > end:
                    value, end = self._product([("", node), *units[at + 1 : wide]], frame), wide
                factors = [self._fraction(w.times(*factors), value)]
            else:
                factors = self._multiplied(factors, value, join, units, at, end, frame)
            at = end
        return w.Product(tuple(factors)) if len(factors) > 1 else factors[0]

    def _multiplied(
        self,
        factors: list[Expr],
        value: Expr,
        join: str,
        units: list[Unit],
        at: int,
        end: int,
        frame: Frame,
    ) -> list[Expr]:
        runs = shapes.open_runs(factors) if not shapes.is_scalar(value) else []
        # A dot between columns is their inner product, and (1, 2) may be a row.
        if (
            runs[-1:] == [Shape.COLUMN]
            and shapes.shape(value) is not Shape.ROW
            and (join == "·" or (at and t.is_tuple(t.core(units[at - 1][1]))))
        ):
            return [w.Transpose(w.times(*factors)), value]
        return [*factors, value]

    def _factor(self, units: list[Unit], at: int, frame: Frame) -> tuple[Expr, int]:
        """The factor that starts here, and where the next one starts."""
        node = units[at][1]
        if isinstance(node, t.Symbol) and node.letter == "π" and at:
            after_number = isinstance(units[at - 1][1], t.Numeral)
            return self.vocabulary.symbol(node, frame, after_number=after_number), at + 1
        if not isinstance(node, t.Function):
            return self.read(node, frame), at + 1
        rest = units[at + 1 :]
        if node.name == "∑" and (not rest or rest[0][0]):
            return self.read(t.Symbol("Σ", node.indices), frame), at + 1
        if not rest or rest[0][0]:
            raise Unreadable(f"something is missing after '{node.name}'")
        if node.name in ("∑", "∏"):
            count = sums.extent(node, [unit for _, unit in rest], self.reading)
            body = t.Factors(*map(tuple, zip(*rest[:count], strict=True)))
            return sums.over(node, body, frame, self), at + 1 + count
        count = reach.of_function(self.reading, node, rest)
        first = rest[0][1]
        # log(2π)^{d/2} is the log of a power, and exp(a)² the power of an exponential.
        if (
            count == 1
            and isinstance(first, t.Raised)
            and isinstance(first.base, t.Bracket)
            and (node.name in ("log", "det")) == bool(self.reading.choose(("power", id(node))))
        ):
            applied = self._apply(node, [("", first.base)], frame)
            return w.Power(applied, self.read(first.exponent, frame)), at + 2
        return self._apply(node, rest[:count], frame), at + 1 + count

    def _apply(self, function: t.Function, units: list[Unit], frame: Frame) -> Expr:
        name = function.name
        if name == "diag":
            return self._diagonal(units[0][1], frame)
        if function.upper is not None or name not in (*_FUNCTIONS, "sigmoid", "logit", "tanh"):
            raise Unreadable(f"cannot read '{name}' here")
        argument = self._product(units, frame)
        if name == "sigmoid":
            return sigmoid(argument)
        if name == "tanh":
            return w.minus(w.times(w.number(2), sigmoid(w.times(w.number(2), argument))), _ONE)
        if name == "logit":
            return w.Log(w.Fraction(argument, w.minus(_ONE, w.Group(argument))))
        if name == "log" and function.indices not in ((), ("e",)):
            if not function.indices[0].isdecimal():
                raise Unreadable(f"cannot read the base '{function.indices[0]}'")
            return w.Fraction(w.Log(argument), w.Log(_number(function.indices[0])))
        if name == "log" and not shapes.is_scalar(argument):
            self.found.doubts.append(f"it takes the logarithm of a {shapes.shape(argument).value}")
        return _FUNCTIONS[name](argument)

    def _diagonal(self, node: t.Node, frame: Frame) -> Expr:
        items = node.items if isinstance(node, t.Bracket) else (node,)
        if general := ellipses.general_term(items):
            items = (general,)
        if len(items) > 1:
            cells = [self.read(item, frame) for item in items]
            size = range(len(cells))
            return self.grid([[cells[i] if i == j else w.number(0) for j in size] for i in size])
        indices = [i for symbol in t.symbols(items[0]) for i in symbol.indices]
        features = [i for i in indices if i in self.habits.features or i == ellipses.INDEX]
        index = (features or [i for i in indices if i in "ji"] or [ellipses.INDEX])[-1]
        value = self.read(items[0], replace(frame, features=frame.features | {index}))
        if shapes.is_scalar(value) and index not in indices and not self.scalar:
            raise Unreadable("cannot read the argument of 'diag'")
        return value if self.scalar else w.Diag(index, self.entry(value, index))

    def _bracket(self, node: t.Bracket, frame: Frame) -> Expr:
        if len(node.items) == 1:
            return w.Group(self.read(node.items[0], frame))
        if general := ellipses.general_term(node.items):
            return self.read(t.Form("column", (general,)), frame)
        items = [self.read(item, frame) for item in node.items]
        if node.opener == "⟨" and len(items) == 2:
            return w.Group(w.Product((w.Transpose(w.Group(items[0])), w.Group(items[1]))))
        if node.opener in ("{", "⟨"):
            raise Unreadable(f"cannot read the list in '{node.opener}'")
        if all(map(t.is_tuple, node.items)):
            return self.grid([[entry for (entry,) in getattr(row, "rows", ())] for row in items])
        return self.grid([[item] for item in items])

    def _power(self, node: t.Raised, frame: Frame) -> Expr:
        exponent = self.read(node.exponent, frame)
        if node.base == t.Symbol("e"):
            return w.Exp(exponent)
        numbers = [part.value for part in w.walk(exponent) if isinstance(part, w.Number)]
        if any(max(abs(number.p), number.q) > 10**9 for number in numbers) or (
            isinstance(exponent, w.Number) and exponent.value > limits.MAX_EXPONENT
        ):
            raise Unreadable(f"an exponent may be at most {limits.MAX_EXPONENT}")
        base = self.read(node.base, frame)
        if shapes.shape(base) in (Shape.COLUMN, Shape.ROW):
            # Some write x² for xᵀx.
            self.found.doubts.append("a vector is raised to a power")
            base = w.Norm(base)
        if isinstance(base, w.Named) and isinstance(base.value, w.Sqrt) and exponent == w.number(2):
            return self.named(base.name.role + "²", f"{base.name.spelling}^2", base.value.operand)
        inverted = base.value if isinstance(base, w.Named) else None
        if isinstance(inverted, w.Power) and inverted.exponent == exponent == w.Neg(_ONE):
            return inverted.base
        return w.Power(base, exponent)

    def _fraction(self, top: Expr, bottom: Expr) -> Expr:
        if shapes.shape(bottom) is Shape.MATRIX:
            raise Unreadable("it divides by a matrix; write the inverse where it belongs")
        return w.Fraction(top, bottom)

    def _form(self, node: t.Form, frame: Frame) -> Expr:
        first, *others = node.parts
        if node.name == "exceeds":
            raise Unreadable("cannot read an inequality inside a bracket")
        if node.name == "call":
            assert isinstance(first, t.Symbol) and isinstance(others[0], t.Bracket)
            if self._is_constant(first, frame):
                return self.read(first, frame)
            return self._calls.call(first, others[0], frame)
        if node.name in ("column", "diagonal"):
            inner = replace(frame, features=frame.features | {ellipses.INDEX})
            kind = w.Column if node.name == "column" else w.Diag
            return kind(ellipses.INDEX, self.read(first, inner))
        value = self.read(first, frame)
        match node.name, shapes.shape(value):
            case "fraction", _:
                return self._fraction(value, self.read(others[0], frame))
            case "root", _ if others:
                return w.Power(value, w.Fraction(_ONE, self.read(others[0], frame)))
            case "root", _:
                return w.Sqrt(value)
            case "labelled", _:
                return w.Group(value)
            case "struck", _ if self._struck is None:
                return w.Struck(value)
            case "struck", own:
                if others:
                    return self.read(others[0], frame)
                keeps_shape = own is not Shape.SCALAR and not self._struck
                return w.times(w.number(0), value) if keeps_shape else w.number(self._struck or 0)
            case "transpose", Shape.SCALAR if not self.scalar and not t.symbols(first):
                raise Unreadable("a number is transposed; put commas between entries")
            case "transpose", _:
                return (
                    value
                    if t.is_tuple(first) and shapes.shape(value) is Shape.COLUMN
                    else w.Transpose(value)
                )
            case "norm", _ if others:
                return self._weighted_norm(value, others[0], frame)
            case "bars" | "norm", Shape.MATRIX:
                return w.Det(value)
            case "bars", Shape.SCALAR:
                return w.Abs(value)
        return w.Norm(value)

    def _weighted_norm(self, vector: Expr, weight: t.Node, frame: Frame) -> Expr:
        """‖v‖_A is √(vᵀAv); with a covariance for A, its inverse is often meant."""
        if not t.symbols(weight):
            raise Unreadable("only the Euclidean norm and ‖v‖_A are known")
        matrix = self.read(weight, frame)
        if isinstance(weight, t.Symbol) and self.habits.role(weight) == "covariance":
            matrix = matrix if self.reading.choose("norm") else w.inverse(matrix)
        vector = w.Group(vector)
        return w.Sqrt(w.Product((w.Transpose(vector), matrix, vector)))


def _number(digits: str) -> w.Number:
    if len(digits) > limits.MAX_DIGITS:
        raise Unreadable(f"a number may have at most {limits.MAX_DIGITS:,} digits")
    return w.Number(
        sp.Rational(*Decimal(digits).as_integer_ratio()), digits if "." in digits else None
    )


def _becomes(node: t.Node) -> bool:
    return len(list(t.children(node))) > 1


def _described(node: t.Node) -> str:
    if isinstance(node, t.Indexed):
        return f"the subscript '{''.join(node.indices)}'"
    return "'=' inside a bracket" if isinstance(node, t.Event) else "'…'"
