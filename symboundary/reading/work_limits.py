"""What the checker refuses, so that no input can make it hang."""

from symboundary.errors import SymboundaryError

MAX_CHARACTERS = 2_000_000
# Most of a notebook is pictures. Its Markdown is held to MAX_CHARACTERS.
MAX_NOTEBOOK_CHARACTERS = 50_000_000
MAX_INCLUDED_CHARACTERS = 4_000_000
MAX_INCLUDE_DEPTH = 30
# A chapter's root file is looked for among so many files, up to so many folders above it.
MAX_ROOT_CANDIDATES = 200
MAX_ROOT_DISTANCE = 4
MAX_ANSWER_CHARACTERS = 100_000
MAX_MACRO_DEPTH = 30
# Macros may add this many tokens to a document, and ten more for each of its own.
MAX_MACRO_TOKENS = 100_000
MAX_NESTING = 30
MAX_FORMULA_NODES = 20_000
MAX_NAMES_WRITTEN_OUT = 300
MAX_FACTORS = 200
MAX_DIMENSION = 100
# x₁₇ makes a claim one about 17 features, each with a symbolic covariance.
MAX_NUMBERED_FEATURE = 16
MAX_DIGITS = 20_000
MAX_EXPONENT = 1000
# For one comparison: the readings tried, the edits tried, and the numbers given another value.
MAX_READINGS = 16
MAX_REPAIRS = 400
MAX_FITTED = 12


class Unreadable(Exception):
    """A formula that cannot be given a meaning. The message names the token."""


def too_deep(line: int) -> SymboundaryError:
    return SymboundaryError(
        f"line {line}: a formula is nested more than {MAX_NESTING} deep; name a part of it"
    )
