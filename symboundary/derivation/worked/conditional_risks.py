"""The conditional risks of a model with losses or a reject option, and where two are equal."""

from dataclasses import replace

import sympy as sp

from symboundary.derivation.geometry.exponentials import balance, compared
from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.blocks import Text
from symboundary.document.quantities import named
from symboundary.document.writer import Writer
from symboundary.exact.constants import sign
from symboundary.exact.tidy import tidy
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr, Relation
from symboundary.model.parameters import REJECT
from symboundary.regions.arrangement import Pair

_MOST_LISTED = 12


def margin(writer: Writer, odds: Expr, shift: Expr) -> w.Named:
    """The name for the log-odds plus the logarithm from `Risks.shift`, and a sentence about it."""
    name = named("margin", w.add(odds, shift))
    opening = "Taking logarithms, the condition on the posteriors is that "
    writer.say(opening, name, " is positive, with", key=True)
    return name


class Risks:
    """Proved for any priors and densities, which are bare names here."""

    def __init__(self, writer: Writer, subject: WorkedModel) -> None:
        self._writer, self._subject, self._parameters = writer, subject, subject.parameters
        labels = subject.labels
        self._joints = [
            w.times(names.prior(k), w.Name("likelihood", of_class=k, positive=True)) for k in labels
        ]
        evidence = w.add(*self._joints)
        self._posteriors = [
            named("posterior", w.Fraction(joint, evidence), of_class=label)
            for label, joint in zip(labels, self._joints, strict=True)
        ]
        term = subject.weight_scribe.term
        self._risks = []
        for label, row in zip((*labels, REJECT), self._parameters.decision_losses, strict=False):
            costs = zip(row, self._posteriors, strict=True)
            expected = w.add(*(term(cost, posterior) for cost, posterior in costs if cost != 0))
            self._risks.append(named("risk", expected, of_class=label))

    def introduce(self) -> None:
        writer, count = self._writer, len(self._posteriors)
        opening = "The best decision has the least conditional risk, which is its expected loss"
        if count > _MOST_LISTED:
            return writer.say(f"{opening}.", key=True)
        writer.say(f"{opening}:", key=True)
        theorems = list(map(writer.definition, self._risks[:count]))
        if self._parameters.loss is None:
            rests = (w.minus(w.number(1), posterior) for posterior in self._posteriors)
            theorems = list(map(writer.equal, theorems, rests))
        if (reject := self._parameters.reject) is not None:
            theorems.append(
                writer.equal(self._risks[-1], self._subject.weight_scribe.write(reject))
            )
        writer.show(*theorems, end=".", key=True)
        return self._chow(reject) if reject and self._parameters.loss is None else None

    def _chow(self, reject: sp.Expr) -> None:
        """The rule with rejection, where every mistake costs 1."""
        if sign(1 - reject, self._parameters.conditions) != 1:
            return
        kernel, least = self._writer.kernel, self._subject.weight_scribe.write(1 - reject)
        for risk, posterior in zip(self._risks, self._posteriors, strict=False):
            rejected = Relation(self._risks[-1], "<", risk)
            witness = kernel.equivalent(rejected, Relation(posterior, "<", least))
        self._writer.say(
            "So the class with the largest posterior is chosen, unless even that is below ",
            *(kernel.value(least, witness=witness), "; then the point is rejected."),
            key=True,
        )

    def _below(self, pair: Pair) -> tuple[Text, Relation]:
        """That the first decision has the lower risk: in words, and what those words say."""
        first, second = map(self._subject.decision, pair)
        words = "The risk of ", first, " is below that of ", second
        lower, higher = (self._risks[k] for k in self._subject.decisions_in(words))
        return words, Relation(lower, "<", higher)

    def _compare(self, pair: Pair) -> tuple[Relation, dict[int, sp.Expr]]:
        """Show where the first decision is the better. Returns that, and its coefficients."""
        writer, stakes = self._writer, dict(enumerate(self._parameters.risk_difference(*pair)))
        words, better = self._below(pair)
        writer.say(*words, " where", key=True)
        weighed = balance(self._subject, stakes, self._posteriors.__getitem__)
        writer.show(writer.equivalent(better, weighed), end=".", key=True)
        return better, stakes

    def shift(self, pair: Pair, classes: Pair) -> Expr | None:
        """What the losses add to the log-odds of the two classes that enter; None for nothing."""
        better, stakes = self._compare(pair)
        ratio = tidy(-stakes[classes[0]] / stakes[classes[1]])
        shifts = [] if ratio == 1 else [w.Log(self._subject.scribe.write(ratio))]
        odds = w.minus(*(w.Log(self._joints[k]) for k in classes))
        self._writer.kernel.equivalent(
            better, Relation(w.Exp(w.add(odds, *shifts)), ">", w.number(1))
        )
        if not shifts:
            self._writer.say("That is where the log-odds are positive.", key=True)
        return shifts[0] if shifts else None

    def dominance(self, ahead: int, behind: int) -> None:
        """For two decisions of which one never costs more."""
        words, better = self._below((ahead, behind))
        self._writer.kernel.compare(better.left, better.comparison, better.right)
        self._writer.say(*words, " everywhere, so there is no boundary.", key=True)

    def equation(self, pair: Pair) -> Relation | None:
        """Box the equation of a boundary that is no quadric. Returns it, if it has its numbers."""
        writer, subject = self._writer, self._subject
        _, stakes = self._compare(pair)
        if sum(stake != 0 for stake in stakes.values()) > 2:
            writer.say(
                "More than two classes take part, so taking logarithms leaves no quadratic "
                "equation, and the boundary is in general not a quadric.",
                key=True,
            )
        first, second = map(subject.decision, pair)
        sides = "Points at which the left side is the larger favour ", first, " over ", second, "."
        if not subject.style.is_rounded:
            ahead = compared(writer, subject, subject.decisions_in(sides))
        else:
            _, better = self._below(subject.decisions_in(sides))
            ahead = better, balance(subject, stakes, self._joints.__getitem__)
        writer.kernel.equivalent(*ahead)
        tie, equation = (replace(relation, comparison="=") for relation in ahead)
        writer.say("By Bayes' rule, its equation is", key=True)
        writer.show(writer.equivalent(tie, equation), boxed=True, end=".")
        writer.say(*sides, key=True)
        return equation if not subject.style.is_rounded else None
