"""What the parts of a general derivation share, and its opening lines."""

from dataclasses import dataclass, field

from symboundary.derivation import rewrites
from symboundary.derivation.general import general_witnesses
from symboundary.derivation.terms import Terms
from symboundary.document.blocks import ANY, FEATURE, FIRST, SECOND, ClassRef, Span
from symboundary.document.quantities import defined_discriminant, discriminant
from symboundary.document.writer import Writer
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr
from symboundary.model.assumptions import Assumption
from symboundary.proof.theorems import Theorem

ONE, OTHER = ClassRef(FIRST), ClassRef(SECOND)


def of_pair(score: Expr) -> tuple[Expr, Expr]:
    return w.relabel(score, {ANY: FIRST}), w.relabel(score, {ANY: SECOND})


@dataclass
class GeneralDerivation:
    assumption: Assumption
    equal_priors: bool
    writer: Writer
    terms: Terms = field(default_factory=Terms)
    # What Σᵢ⁻¹ and |Σᵢ| are called, once their entries have been named.
    renamed: dict[Expr, Expr] = field(default_factory=dict)

    @property
    def structure(self) -> Expr:
        """What the covariance of a class is: σ²I, diag(…), Σ or Σᵢ."""
        return self.assumption.covariance(ANY, FEATURE)

    @property
    def covariance(self) -> Expr:
        """Σᵢ, which means the structure."""
        own = names.covariance(ANY)
        return own if self.structure == own else w.Named(own, self.structure)

    @property
    def prior(self) -> Expr:
        shared = w.Name("shared prior", positive=True)
        return w.Named(names.prior(ANY), shared) if self.equal_priors else names.prior(ANY)

    @property
    def density(self) -> w.Density:
        return w.Density(names.point(), names.mean(ANY), self.covariance)

    @property
    def precision(self) -> Expr:
        return self.renamed.get(w.inverse(self.covariance), w.inverse(self.covariance))

    def differing(self, quantity: Expr) -> Theorem:
        """The supposition that the two classes differ in it."""
        first, second = of_pair(quantity)
        return self.writer.suppose(first, "!=", second)

    def inverse_and_determinant(self) -> dict[Expr, Expr]:
        """Σᵢ⁻¹ and |Σᵢ|, each with what the assumption makes of it."""
        return {
            w.inverse(self.covariance): rewrites.inverse_of(self.structure),
            w.Det(self.covariance): rewrites.determinant_of(self.structure, self.terms),
        }

    def introduce(self, density: w.Density, *space: Span) -> w.Named:
        """State the model and the decision rule, and return the discriminant."""
        same = "the same " if self.equal_priors else ""
        self.writer.say(
            *("Each class ", ClassRef(ANY, bare=True), f" has {same}prior ", self.prior),
            *(" and has" if self.equal_priors else " and", " density ", density, " in ", *space),
            ".",
            key=True,
        )
        self.writer.say(
            "The rule with the fewest errors picks the class with the largest discriminant"
        )
        return defined_discriminant(ANY, density, self.prior)

    def write_out_density(self, *space: Span) -> w.Named:
        """The opening in matrix form; returns the discriminant in its last form."""
        score = self.introduce(self.density, *space)
        line = w.add(rewrites.log_density(self.density, self.terms), w.Log(self.prior))
        self.writer.show(self.writer.definition(score, line), end=".")
        return discriminant(ANY, line)

    def drop_shared(self, score: w.Named, line: Expr) -> w.Named:
        """Strike what every class shares out of `line`, and return the discriminant without it."""
        writer, struck = self.writer, rewrites.strike_shared(line)
        writer.say(
            "Terms that are the same for every class cannot change the choice, so we drop them:"
        )
        writer.show(writer.dropping(score, struck), end=".")
        kept = discriminant(ANY, rewrites.without_struck(struck))
        writer.kernel.equal(*of_pair(w.minus(w.Group(score.value), kept.value)))
        writer.say_briefly("Without the terms that every class shares, the discriminant is")
        writer.show_briefly(writer.kernel.equal(kept, kept.value, dropped=True), end=".")
        return kept

    def subtract(self, score: w.Named, expanded: Expr, *reason: Span) -> tuple[Expr, Expr]:
        """Show gᵢ − gⱼ with whatever cancels struck out; return it and its collected form."""
        writer, terms = self.writer, self.terms
        difference = w.minus(*of_pair(score))
        first, second = of_pair(expanded)
        line = rewrites.strike_cancelling(w.Sum((first, w.negate(second))), terms)
        collected = terms.collected(terms.expand(line))
        general_witnesses.quadratic_part(writer, collected, *of_pair(self.precision))
        writer.say(
            *("The boundary between ", ONE, " and ", OTHER),
            *(" is where their discriminants are equal. ", *reason),
        )
        fate = "cancel" if self.assumption.is_shared else "remain"
        writer.say_briefly(f"In the difference of two discriminants the quadratic terms {fate}:")
        writer.show(writer.equal(difference, line, collected), end=".", key=True)
        return difference, collected
