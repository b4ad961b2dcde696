"""The figure of the regions."""

from symboundary.derivation.worked_model import WorkedModel
from symboundary.document import blocks
from symboundary.document.results import FigureResult, Result
from symboundary.document.writer import Writer
from symboundary.questions.base.question import Question


class FigureQuestion(Question):
    task = "Sketch the decision regions."

    @classmethod
    def suits(cls, model: WorkedModel) -> bool:
        return not model.parameters.symbols

    def prepare(self) -> None:
        self.parameters.require_numbers("a figure")

    def work(self, writer: Writer) -> list[Result]:
        pairs = self.model.pairs
        only = pairs[0] if len(pairs) == 1 and len(self.parameters.classes) > 2 else None
        figure = blocks.Figure(self.parameters, self.model.labels, only)
        writer.figure(figure)
        return [FigureResult("figure", figure)]
