"""Numbers that were found numerically, and second evaluations of those that were not."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

import sympy as sp

from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.blocks import listed
from symboundary.document.writer import Writer
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr, Name
from symboundary.model.parameters import REJECT, Parameters
from symboundary.model.substitution import substitute
from symboundary.probability.approximation import Approximation
from symboundary.proof import evaluation
from symboundary.proof.prover import Prover
from symboundary.proof.theorems import Theorem, Unproved
from symboundary.regions.thresholds import Ordering

# Two evaluations of one exact number may differ by this share of it.
_ROUNDING = 1e-9
# A second evaluation may miss a region that has less probability than this.
UNSEEN = 1e-15


def found(writer: Writer, name: Name, estimate: Approximation) -> Theorem:
    """The theorem name ≈ the estimate, to as many digits as are known."""
    return writer.kernel.estimate(name, estimate.value, estimate.error, check=estimate.check)


def require_equal(
    writer: Writer, value: Expr | float, second: Approximation | float, slack: float = 1e-300
) -> None:
    """Refute a value that a second evaluation does not bear out, within its error and `slack`."""
    value = evaluation.to_float(value) if isinstance(value, Expr) else value
    if isinstance(second, Approximation):
        slack += second.error
        second = second.value
    writer.kernel.estimate(Name("value"), value, slack + _ROUNDING * abs(value), check=second)


def require_probability(writer: Writer, constant: Expr, second: Approximation | float) -> None:
    """Refute a written probability or risk that a second evaluation does not bear out."""
    require_equal(writer, constant, second, UNSEEN)


def between(writer: Writer, name: Name, first: float, second: float) -> Theorem:
    """The theorem name ≈ a root, which these two numbers enclose."""
    ends = sp.Rational(first), sp.Rational(second)
    reach = abs(ends[0] - ends[1]) / 2 + sp.Rational(math.ulp(first))
    return writer.kernel.estimate(name, sum(ends) / 2, reach, check=first)


def region_mass(
    writer: Writer, model: WorkedModel, truth: int, decision: int, estimate: Approximation
) -> Theorem:
    """The integral of a class's density over the region of a decision ≈ its digits."""
    label = (*model.labels, REJECT)[decision]
    name = Name("region_mass", of_class=model.labels[truth], feature=label)
    return found(writer, name, estimate)


@contextmanager
def supposing(writer: Writer, model: WorkedModel, orderings: Sequence[Ordering]) -> Iterator[None]:
    """Say what is supposed of the symbols, and let the kernel use it."""
    write = model.builder.write
    suppositions = [
        writer.kernel.suppose(write(b), ">", write(a))
        if a.is_number
        else writer.kernel.suppose(write(a), "<", write(b))
        for a, b in orderings
    ]
    # One that follows from those before it goes without saying.
    needed: list[Theorem] = []
    for supposition in suppositions:
        prover = writer.prover.assuming(*(r for earlier in needed for r in earlier.relations))
        if not prover.proves(supposition.relations[0]):
            needed.append(supposition)
    with ExitStack() as stack:
        if needed:
            writer.say("Suppose that {orders}.", orders=listed(needed), key=True, fresh=True)
        for supposition in needed:
            stack.enter_context(writer.assuming(supposition))
        yield


def instance(
    writer: Writer, parameters: Parameters, *theorems: Theorem
) -> tuple[Parameters, Callable[[Expr], Expr]]:
    """The model with values for its symbols at which the theorems hold, and a function that puts
    those values into an expression. That is where a formula meets its second evaluation."""
    parts = [part for theorem in theorems for part in theorem.parts]
    leaves = {node for part in parts for node in w.walk(part) if isinstance(node, w.Parameter)}
    leaves |= set(map(w.Parameter, parameters.symbols))
    if not leaves:
        return parameters, lambda expression: expression
    conditions = dict.fromkeys(c for theorem in theorems for c in theorem.conditions)
    sample = next(Prover(1, writer.prover.positive, conditions).samples(*leaves), None)
    if sample is None:
        raise Unproved("no values of the symbols were found at which to confirm the result")
    values: dict[Expr, Expr] = {leaf: w.Number(sample.scalar(leaf)) for leaf in leaves}
    chosen = {symbol.name: sample.scalar(w.Parameter(symbol)) for symbol in parameters.symbols}
    return substitute(parameters, chosen), lambda expression: w.substitute(expression, values)
