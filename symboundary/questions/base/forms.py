"""Numbers and arrays as a working shows them: exact where short, else in decimals."""

from contextlib import nullcontext
from itertools import chain

import sympy as sp

from symboundary.derivation.worked.inverses import written_inverse
from symboundary.derivation.worked_model import WorkedModel, matrix_fits
from symboundary.document.decimal_scribe import DecimalScribe, as_decimal
from symboundary.document.scribe import Scribe, grid
from symboundary.document.writer import Writer
from symboundary.exact.matrices import Matrix, Vector
from symboundary.exact.readable import is_short
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr
from symboundary.model.covariances import Covariance
from symboundary.proof.theorems import Basis, Theorem

# The sizes of arrays that fit on a line with others, and of those that fit on a page at all.
LARGEST_IN_A_PRODUCT, LARGEST_MATRIX, LONGEST_VECTOR = 3, 5, 30
_SHORT_ENTRY = 12
_LONG_INTEGER = 100_000
_PLAIN_DENOMINATOR, _LONG_DENOMINATOR = 10, 1001


class Forms:
    def __init__(self, subject: WorkedModel, scribe: Scribe | None = None) -> None:
        self._subject, self._scribe = subject, scribe or subject.scribe
        # The page gives the parameters in decimals, so nothing that follows can be exact.
        self.is_rounded = not subject.is_readable

    def is_exact(self, *values: sp.Expr) -> bool:
        """Whether to show them exactly. A formula in symbols has no other form."""
        constants = [value for value in values if value.is_number]
        limit = () if len(values) == 1 else (_SHORT_ENTRY,)
        if self.is_rounded:
            return all(value.is_Integer and abs(value) < _LONG_INTEGER for value in constants)
        return all(is_short(value, *limit) for value in constants)

    def is_neat(self, *values: sp.Expr) -> bool:
        """Whether to show them exactly among many others, where 21360/12241 tells nobody much."""
        long = (value for value in values if value.is_Rational and value.q >= _LONG_DENOMINATOR)
        return self.is_exact(*values) and all(map(self._is_a_decimal, long))

    def _is_a_decimal(self, value: sp.Expr) -> bool:
        return isinstance(self._scribe, DecimalScribe) and as_decimal(value) is not None

    def neatly(self, value: sp.Expr) -> Expr:
        return self._scribe.entry(value, not self.is_neat(value))

    def number(self, value: sp.Expr) -> Expr:
        return self._scribe.entry(value, not self.is_exact(value))

    def column(self, vector: Vector) -> Expr:
        return self._scribe.column(vector, not self.is_exact(*vector))

    def row(self, vector: Vector) -> Expr:
        rounded = not self.is_exact(*vector)
        return grid([[self._scribe.entry(value, rounded) for value in vector]])

    def matrix(self, matrix: Matrix) -> Expr:
        is_exact = self.is_exact(*chain(*matrix)) and matrix_fits(matrix)
        return self._scribe.matrix(matrix, not is_exact)

    def inverse(self, covariance: Covariance) -> Expr:
        """Where it is exact, with a common denominator in front, as it comes out by hand."""
        if self.is_exact(*chain(*covariance.inverse)):
            return written_inverse(self._subject, covariance)
        return self.matrix(covariance.inverse)

    def results(self, value: sp.Expr) -> list[Expr]:
        """The end of a chain: the exact value, its decimals, or both."""
        forms = [self.number(value)]
        is_final = _is_plain(value) or self._is_a_decimal(value)
        return forms if is_final else [*forms, self._scribe.rounded(value)]

    def mean(self, index: int) -> Expr:
        return self._subject.mean(index, self.is_rounded)

    def covariance(self, index: int) -> Expr:
        return self._subject.covariance(index, self.is_rounded)

    def density(self, index: int, point: Expr | None = None) -> w.Density:
        return w.Density(point or self._subject.point, self.mean(index), self.covariance(index))

    def show(
        self,
        writer: Writer,
        *theorems: Theorem,
        end: str = ".",
        key: bool = False,
        boxed: bool = False,
        packed: bool = False,
    ) -> None:
        """Like `Writer.show`; but `check` cannot follow a page whose parameters are rounded.

        An answer that took no step is only a definition, which gets no box.
        """
        key, boxed = key or boxed, boxed and all(t.kind != Basis.DEFINITION for t in theorems)
        with writer.unchecked() if self.is_rounded else nullcontext():
            writer.show(*theorems, end=end, key=key, boxed=boxed, packed=packed)


def _is_plain(value: sp.Expr) -> bool:
    """Whether decimals would add nothing to it."""
    return not value.is_number or bool(value.is_Rational and value.q < _PLAIN_DENOMINATOR)
