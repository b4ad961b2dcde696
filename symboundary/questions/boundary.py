"""The boundary of each pair of decisions, and its shape."""

from symboundary.derivation.worked import linear_weights
from symboundary.derivation.worked.pairs import Boundaries, algebra_for
from symboundary.document.blocks import Text
from symboundary.document.results import (
    Result,
)
from symboundary.document.writer import Writer
from symboundary.questions.base.question import Question
from symboundary.questions.discriminants import Discriminants


class BoundaryQuestion(Question):
    def needs(self) -> tuple[str, ...]:
        subject = self.subject
        if linear_weights.suffices(subject) or (subject.is_readable and not subject.boundaries):
            return ()
        return ("discriminants",)

    def title(self) -> Text:
        is_one = len(self.subject.decision_pairs) == 1
        return ("The decision boundary" if is_one else "The decision boundaries",)

    def statement(self) -> Text:
        rule = "rule with the least risk" if self.subject.has_costs else "Bayes rule"
        if len(self.subject.decision_pairs) > 1:
            kind = "classes" if self.parameters.reject is None else "decisions"
            return (f"Find the boundary of the {rule} between each two {kind}.",)
        first, second = map(self.subject.ref, self.subject.pairs[0])
        return f"Find the boundary of the {rule} between ", first, " and ", second, "."

    def work(self, writer: Writer) -> list[Result]:
        shown = self.earlier.get("discriminants")
        algebra = (
            shown.algebra if isinstance(shown, Discriminants) else algebra_for(writer, self.subject)
        )
        boundaries = Boundaries(writer, self.subject, algebra)
        boundaries.write(heading_level=2)
        self.differences, self.equations = boundaries.differences, boundaries.equations
        return []
