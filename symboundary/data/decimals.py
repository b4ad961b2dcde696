"""Many decimals at once, read exactly from their text, and their exact sums of products."""

from decimal import Decimal

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat

from symboundary.model import estimation

# A number is cut into pieces of 6 digits. Floats then hold the sum of 9,000 products exactly.
_PIECE_DIGITS, _ROWS_AT_ONCE = 6, 9000
_MOST_PIECES = 12
_MOST_DIGITS = 19  # of a 64-bit integer
_FLOAT_DIGITS = 15
_LONGEST = 40
_POWERS = np.array([10**k for k in range(_MOST_DIGITS + 1)], dtype=np.uint64)


class Decimals:
    """An array of texts as decimals. `is_short` marks those of up to 19 significant digits."""

    def __init__(self, texts: np.ndarray) -> None:
        self.texts = texts
        lengths = np.char.str_len(texts).ravel()
        codes = np.ascontiguousarray(texts).view(np.uint32).reshape(texts.size, -1)
        codes = codes[:, : max(1, min(lengths.max(), _LONGEST))]
        if codes.max() > 127:
            codes = np.minimum(codes, 127)
        # One row for each position in the text, so that every operation runs along memory.
        self._chars = chars = np.ascontiguousarray(codes.astype(np.uint8).T)
        is_digit, is_point = chars - ord("0") < 10, chars == ord(".")
        is_e, self._is_minus = chars | 32 == ord("e"), chars == ord("-")
        after_e = _from_first(is_e)
        is_sign = self._is_minus | (chars == ord("+"))
        is_sign[1:] &= is_e[:-1]
        self._in_mantissa, self._in_exponent = is_digit & ~after_e, is_digit & after_e
        self._places = _count(self._in_mantissa & _from_first(is_point))
        self._digits = _count(self._in_mantissa & _from_first(is_digit & (chars != ord("0"))))
        exponent_digits = _count(self._in_exponent)
        self.is_short = (
            (_count(is_digit | is_e | is_sign | (is_point & ~after_e)) == lengths)
            & (_count(is_point) <= 1)
            & (_count(is_e) == (exponent_digits > 0))
            & (exponent_digits <= 3)
            & self._in_mantissa.any(axis=0)
            & (self._digits <= _MOST_DIGITS)
        ).reshape(texts.shape)

    def floats(self) -> np.ndarray:
        """The nearest float to each. Every text must be a decimal."""
        if self.is_short.all() and self._digits.max() <= _FLOAT_DIGITS:
            mantissas, exponents, signs = self._parts()
            if exponents.max() <= 0 and exponents.min() >= -_MOST_DIGITS:
                # Floats hold both numbers exactly, so the division is the only rounding.
                return signs * mantissas / _POWERS[-exponents]
        # Python reads a float in a third of the time that numpy takes over its own strings.
        found = np.fromiter(map(float, self.texts.ravel().tolist()), float, self.texts.size)
        return found.reshape(self.texts.shape)

    def moments(self, groups: list[np.ndarray]) -> list[fmpq_mat]:
        """For each group of rows, the sum of (1, x)(1, x)ᵀ. Every text must be a decimal."""
        cut = self._pieces() if self.is_short.all() else None
        if cut is None:
            return [estimation.moments(self._rationals(rows)) for rows in groups]
        pieces, exponents = cut
        scale = fmpq_mat(len(exponents), len(exponents))
        for j, exponent in enumerate(exponents):
            scale[j, j] = fmpq(10) ** exponent
        return [scale * _products(pieces[rows]) * scale for rows in groups]

    def _rationals(self, rows: np.ndarray) -> list[list[fmpq]]:
        texts = self.texts[rows].tolist()
        return [[fmpq(*Decimal(text).as_integer_ratio()) for text in row] for row in texts]

    def _integers(self, counted: np.ndarray) -> np.ndarray:
        """The number that the marked digits of each text spell."""
        values = np.zeros(counted.shape[1], np.uint64)
        for position in np.flatnonzero(counted.any(axis=1)):
            flags = counted[position].view(np.uint8)
            values *= 1 + 9 * flags
            values += (self._chars[position] - ord("0")) * flags
        return values

    def _parts(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each short decimal as sign · mantissa · 10^exponent."""
        shape = self.texts.shape
        exponents = self._integers(self._in_exponent).astype(np.int16)
        exponents[self._is_minus[1:].any(axis=0)] *= -1
        return (
            self._integers(self._in_mantissa).reshape(shape),
            (exponents - self._places).reshape(shape),
            (1.0 - 2.0 * self._is_minus[0]).reshape(shape),
        )

    def _pieces(self) -> tuple[np.ndarray, list[int]] | None:
        """Entry j of (1, x) as Σₖ pieces[k, j] 10^(6k + exponents[j]); None if that is long."""
        shape = self.texts.shape
        mantissas, exponents, signs = self._parts()
        lowest = exponents.min(axis=0)
        shifts = exponents - lowest
        count = -(-int((shifts + self._digits.reshape(shape)).max()) // _PIECE_DIGITS) or 1
        if count > _MOST_PIECES:
            return None
        pieces = np.zeros((shape[0], count, shape[1] + 1))
        pieces[:, 0, 0] = 1
        for k in range(count):
            below = _PIECE_DIGITS * k - shifts
            kept = mantissas // _POWERS.take(below, mode="clip")
            kept %= _POWERS[: _PIECE_DIGITS + 1].take(_PIECE_DIGITS + below, mode="clip")
            kept *= _POWERS.take(-below, mode="clip")
            pieces[:, k, 1:] = kept * signs
        return pieces, [0, *lowest.tolist()]


def _products(pieces: np.ndarray) -> fmpz_mat:
    """The exact sum of (1, x)(1, x)ᵀ over rows that are cut into pieces."""
    _, count, size = pieces.shape
    total = fmpz_mat(size, size)
    for start in range(0, len(pieces), _ROWS_AT_ONCE):
        flat = pieces[start : start + _ROWS_AT_ONCE].reshape(-1, count * size)
        blocks = (flat.T @ flat).astype(np.int64).reshape(count, size, count, size)
        by_power = np.zeros((2 * count - 1, size, size), np.int64)
        for k in range(count):
            by_power[k : k + count] += blocks[k].transpose(1, 0, 2)
        for k, block in enumerate(by_power):
            total += fmpz_mat(block.tolist()) * 10 ** (_PIECE_DIGITS * k)
    return total


def _from_first(flags: np.ndarray) -> np.ndarray:
    """True from each text's first true position on. numpy's `accumulate` is far slower."""
    result = flags.copy()
    for position in range(1, len(result)):
        result[position] |= result[position - 1]
    return result


def _count(flags: np.ndarray) -> np.ndarray:
    """How many positions of each text are true."""
    return flags.view(np.uint8).sum(axis=0, dtype=np.uint8)
