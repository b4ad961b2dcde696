"""Written expressions: formulas as they stand on the page, which never reorder or evaluate.

Derivations are made of them, the checker parses into them, the prover judges them and the
printers spell them. Vectors are columns, and all vectors and matrices share one dimension d.
"""

from symboundary.expressions.written.building import *  # noqa: F403
from symboundary.expressions.written.nodes import *  # noqa: F403
from symboundary.expressions.written.walking import *  # noqa: F403
