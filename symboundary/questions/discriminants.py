"""The discriminant of each class."""

from symboundary.derivation.worked.pairs import algebra_for
from symboundary.document.results import Result
from symboundary.document.writer import Writer
from symboundary.questions.base.question import Question


class Discriminants(Question):
    heading = "The discriminants"
    task = "Find the discriminant function of each class."

    def work(self, writer: Writer) -> list[Result]:
        self.algebra = algebra_for(writer, self.model)
        self.algebra.discriminants()
        return []
