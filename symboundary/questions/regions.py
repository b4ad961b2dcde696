"""The region in which each decision is taken."""

from symboundary.derivation.geometry import decision_regions
from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.blocks import Text
from symboundary.document.results import Result
from symboundary.document.writer import Writer
from symboundary.questions.base.question import Question
from symboundary.questions.boundary import BoundaryQuestion


class Regions(Question):
    task = "Find the decision regions."

    @classmethod
    def suits(cls, model: WorkedModel) -> bool:
        """Whether there are over two decisions. The boundary of two says who wins on each side."""
        return len(model.parameters.decision_losses) > 2

    def needs(self) -> tuple[str, ...]:
        return ("boundary",)

    def title(self) -> Text:
        return decision_regions.TITLE

    def work(self, writer: Writer) -> list[Result]:
        boundary = self.earlier["boundary"]
        assert isinstance(boundary, BoundaryQuestion)
        decision_regions.describe(writer, self.model, boundary.equations)
        return []
