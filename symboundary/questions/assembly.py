"""The documents that answer questions: a derivation for one model, or a sheet of problems."""

from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from symboundary import progress
from symboundary.derivation.worked import introduction
from symboundary.document.blocks import Document, Quote, Text
from symboundary.document.writer import Writer
from symboundary.errors import located
from symboundary.proof.prover import Prover
from symboundary.questions import estimate
from symboundary.questions.base.answers import plain_values
from symboundary.questions.base.question import Question, Values
from symboundary.questions.boundary import BoundaryQuestion
from symboundary.questions.plan import Problem


def answered(problem: Problem) -> Document:
    """The model, and then the working of each question under its own heading."""
    subject = problem.subject
    writer = Writer(_prover(problem))
    introduction.declare(writer, subject)
    _set_out(writer, problem)
    sections = list(_sections(problem))
    values: dict[Question, Values] = {}
    for position, (ask, working) in enumerate(sections):
        title = working[-1].title()
        # A default page opens with what its title names.
        if title and len(sections) > 1 and (position or not problem.is_default):
            writer.heading(*title)
        values |= _work(writer, ask, working)
    _record(writer, problem, values)
    title = problem.parts[0].question.title() if len(problem.parts) == 1 else ("Worked answers",)
    if problem.is_default or not title:
        title = introduction.title(subject)
    return writer.document(title, subject.labels, one_dimensional=_is_on_a_line(problem))


def sheet(problems: Sequence[Problem], title: str | None, *, solutions: bool) -> Document:
    """Numbered problems with lettered parts, each followed by its solution if that is wanted."""
    writer = Writer(Prover())
    for number, problem in enumerate(progress.track(problems, "setting problems"), 1):
        writer.scope(problem.subject.labels, _is_on_a_line(problem))
        writer.prover = _prover(problem)
        writer.heading(f"Problem {number}")
        if solutions:
            introduction.declare(writer, problem.subject)
        with located(f"problem {number}"):
            _set_out(writer, problem)
            for part in problem.parts:
                with writer.part():
                    writer.say(*part.question.statement(), key=True)
            if solutions:
                _solve(writer, problem)
    heading: Text = (Quote(title),) if title else ("Problems" + " and solutions" * solutions,)
    return writer.document(heading, problems[0].subject.labels)


def _sections(problem: Problem) -> Iterator[tuple[str, tuple[Question, ...]]]:
    """What is worked under each heading: a question and its needs, but the estimates apart."""
    for part in problem.parts:
        cut = sum(isinstance(question, estimate.EstimateQuestion) for question in part.working)
        yield from ((part.ask, run) for run in (part.working[:cut], part.working[cut:]) if run)


def _prover(problem: Problem) -> Prover:
    parameters = problem.subject.parameters
    return Prover(parameters.dimension, parameters.conditions)


def _is_on_a_line(problem: Problem) -> bool:
    return problem.subject.parameters.dimension == 1


def _set_out(writer: Writer, problem: Problem) -> None:
    subject = problem.subject
    introduction.name_classes(writer, subject)
    if subject.parameters.estimation is None:
        introduction.set_out(writer, subject)
    else:
        estimate.set_out_points(writer, subject)
    introduction.set_out_costs(writer, subject)


def _solve(writer: Writer, problem: Problem) -> None:
    writer.heading("Solution", level=2)
    values: dict[Question, Values] = {}
    letters: dict[Question, str] = {}
    for letter, part in zip(ascii_lowercase, problem.parts, strict=False):
        with writer.part():
            if not part.working:
                writer.say(f"This is worked in part ({letters[part.question]}).", key=True)
            elif not part.working[0].title():
                # A part's letter needs words to stand beside.
                writer.say("The figure shows where each decision is taken.", key=True)
            values |= _work(writer, part.ask, part.working)
        letters |= dict.fromkeys(part.working, letter)
    _record(writer, problem, values)


def _work(writer: Writer, ask: str, working: Sequence[Question]) -> dict[Question, Values]:
    values: dict[Question, Values] = {}
    for question in working:
        # What follows the boundaries of several pairs would seem to be about the last of them.
        follows_pairs = any(isinstance(done, BoundaryQuestion) for done in values)
        if follows_pairs and len(question.subject.decision_pairs) > 1 and question.title():
            writer.heading(*question.title(), level=2)
        with located(ask):
            values[question] = question.work(writer)
    return values


def _record(writer: Writer, problem: Problem, values: dict[Question, Values]) -> None:
    dimension = problem.subject.parameters.dimension
    for part in problem.parts:
        writer.answer(part.ask, plain_values(values[part.question], dimension))
