"""The table of questions. To add one, write its module and list it here."""

from pkgutil import resolve_name

from symboundary.errors import unknown
from symboundary.questions.base.question import Question

# Each name with the module and class that answer it, which are imported when it is asked.
QUESTIONS = {
    "estimate": "estimate:EstimateQuestion",
    "discriminants": "discriminants:Discriminants",
    "boundary": "boundary:BoundaryQuestion",
    "regions": "regions:Regions",
    "figure": "figure:FigureQuestion",
    "classify": "classify:Classify",
    "likelihood-ratio": "likelihood_ratio:LikelihoodRatio",
    "error": "error:Error",
    "error-at": "error_at:ErrorAt",
    "bounds": "bounds:Bounds",
    "neyman-pearson": "neyman_pearson:NeymanPearson",
    "minimax": "minimax:Minimax",
    "roc": "roc:Roc",
    "fisher": "fisher:Fisher",
    "whitening": "whitening:Whitening",
    "through": "through:Through",
}
# Asked when nothing else is, of the models that they suit.
DEFAULT = ("estimate", "boundary", "regions", "error", "figure")


def question_named(name: str) -> type[Question]:
    """The class that answers a question, such as "classify". An unknown name is refused."""
    if name not in QUESTIONS:
        raise unknown("question", name, QUESTIONS)
    kind: type[Question] = resolve_name(f"{__package__}.{QUESTIONS[name]}")
    return kind
