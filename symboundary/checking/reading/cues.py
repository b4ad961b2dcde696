"""What the prose around a formula says about it. It chooses among readings; it proves nothing."""

import re

from symboundary.checking.reading.layout import Statement


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})", re.IGNORECASE)


_NEGATION = _words(r"not\b|no longer|unless|unlike|had\b|without|never|\w+n['’]t\b")
_EQUAL_PRIORS = _words(
    r"(?:equal|same|uniform|identical|flat|balanced)\s+(?:\w+\s+)?(?:prior|a priori|class prob)"
    r"|equally\s+(?:likely|probable|common|frequent)|equi-?probable|balanced classes"
    r"|(?:priors?|classes)\s+(?:\S+\s+){0,4}?(?:equal|the same|agree|uniform|identical|balanced)\b"
)
_SUPPOSITION = _words(
    r"if\b|when|whenever|suppos|assum|unless|provided|for\b|at\b|given|case\b|had\b|consider"
    r"|let\b|with\b|where\b|take\b|say\b|set(?:ting)?\b|plug|substitut|point|whether|until"
)
_PROVISO = re.compile(
    r"[\s,(]*(?:if|when|for|provided|assuming|since|because|as|where)\b[\w\s]{0,20}"
)
_HYPOTHESIS = _words(r"if\b|when|had\b|unless|were\b")
_ONE_ROOT = _words(
    r"between|root\b|relevant|one of|the other|the (?:first|second)|discard|positive"
)
_AWARD = _words(r"decide|choose|assign|predict|pick|classif|wins|belongs?|goes? to")
_ORDER = _words(
    r"(?:larger|greater|smaller|bigger|higher|lower|wider|narrower)\s+(?:\w+\s+)?(?:mean|varian|spread)"
    r"|without loss|wlog|to the (?:right|left) of|(?:which|that|this|it|§) is (?:positive|negative)"
    r"|(?:positive|negative) (?:number|quantity|factor|difference) §|ordered"
)
_CONCLUSION = _words(
    r"so\b|hence|thus|therefore|gives|giving|get\b|obtain|yields?|i\.e|that is|leaves|becomes"
    r"|(?:boundary|threshold|solutions?|roots?|line|circle)\s+(?:\w+\s+)?(?:is|are|at|lies)\b"
    r"|equivalent|or\W*$|(?:which|this) (?:is|reads|says|means)|(?:reduc|simplifi)es to|written"
)
_DEFINING = _words(
    r"let\b|defin|where\b|with\b|set\b|take\b|put\b|write|writing|call\b|redefin|rescal|scal(?:e|ing)"
    r"|normalis|normaliz|now\b|instead|here\b|choos|abbreviat|in this case"
)
_DIGRESSION = _words(
    r"suppose|consider|for (?:example|instance|comparison)|along|compare (?:this|with)|instead"
    r"|special case|asymptote|ax[ie]s|contour|by contrast|another|different|level set|would"
)
_NEW_TOPIC = _words(r"if\b|when|with\b|now\b|general|prior|but\b|however|correct|should")
_OTHER_CASE = _words(r"otherwise|else\b|conversely|the other|opposite|remaining")
_COSTS = _words(r"loss|cost|risk|neyman|minimax")
_RULE = _words(r"boundar|decide|decision|assign|classif|predict|choose|chosen|pick|wins|threshold")
_POINTS_BACK = _words(r"where\b|with\b|here\b|in which|and\b|while")
_MENTION = re.compile(r"§([^§]*)§")
_ROLES = {
    "prior": _words(r"priors?\b"),
    "mean": _words(r"means?\b|centroids?\b|cent(?:re|er)s?\b"),
    "precision": _words(r"precisions?\b|inverse covariance"),
    "covariance": _words(r"covariances?\b"),
    "variance": _words(r"variances?\b"),
    "deviation": _words(r"standard deviations?\b"),
}
_FILLER = r"(?:\s+(?:is|are|be|by|the|a|its|their|own|sample|class|pooled|common|shared|estimated"
_FILLER += r"|denotes?|denoted|vectors?|matrix|matrices|probability|probabilities|written|for))*\s*"


def sentence(statement: Statement) -> str:
    """The part of the current sentence that comes before the statement."""
    return re.split(r"(?<!i\.e)(?<!e\.g)[.!?]\s+(?=\S)", statement.before.strip())[-1]


def says_equal_priors(prose: str) -> bool:
    parts = re.split(r"[.;!?]\s|\n", prose)
    return any(_EQUAL_PRIORS.search(part) and not _NEGATION.search(part) for part in parts)


def is_negated(statement: Statement) -> bool:
    return bool(_NEGATION.search(sentence(statement)))


def is_hypothetical(statement: Statement) -> bool:
    return not statement.display and bool(_HYPOTHESIS.search(sentence(statement)))


def qualifies(statement: Statement) -> bool:
    """Whether it is a condition on the formula just before it, as in "… provided that a > 0"."""
    return bool(_PROVISO.fullmatch(statement.before))


def picks_a_root(statement: Statement) -> bool:
    return bool(_ONE_ROOT.search(sentence(statement) + statement.after[:30]))


def awards_region(statement: Statement) -> bool:
    return bool(_AWARD.search(sentence(statement))) and not is_negated(statement)


def orders_parameters(prose: str) -> bool:
    return bool(_ORDER.search(prose))


def is_concluded(statement: Statement) -> bool:
    clause = " ".join(sentence(statement).split()[-5:])
    conclusions = [match.end() for match in _CONCLUSION.finditer(clause)]
    return bool(conclusions) and not _SUPPOSITION.search(clause, conclusions[-1])


def is_defining(statement: Statement) -> bool:
    return bool(_DEFINING.search(sentence(statement)))


def is_digression(statement: Statement) -> bool:
    return bool(_DIGRESSION.search(statement.before))


def turns_away(statement: Statement) -> bool:
    """Whether the prose may be starting on something else."""
    return is_digression(statement) or bool(_NEW_TOPIC.search(statement.before))


def is_other_case(statement: Statement) -> bool:
    return bool(_OTHER_CASE.search(statement.before + statement.after[:20]))


def states_the_rule(statement: Statement) -> bool:
    return bool(_RULE.search(sentence(statement))) and not is_negated(statement)


def names_the_rule(statement: Statement) -> bool:
    return bool(_RULE.search(statement.before))


def points_back(statement: Statement) -> bool:
    """Whether it may explain the names of the formula before it."""
    return not statement.before.strip(" \n,.") or bool(_POINTS_BACK.search(sentence(statement)))


def mentions_costs(prose: str) -> bool:
    return bool(_COSTS.search(prose))


def classes_named(statement: Statement) -> tuple[str, ...]:
    """The classes that the sentence names, as in "decide class 1 when" or "choose ω₂ if"."""
    found = re.findall(r"[Cc]lass\s+§?(\d|[A-Z])\b|§[ωC]_(\w)§", sentence(statement))
    return tuple(plain or symbol for plain, symbol in found)


def roles(prose: str) -> dict[str, str]:
    """The letters that the prose introduces, as in "the prior qₖ" or "mᵢ is the sample mean"."""
    found: dict[str, str] = {}
    for mention in _MENTION.finditer(prose):
        if not (symbol := re.fullmatch(r"([^\W\d_xXyYwIdπ])(?:_\S{1,3})?", mention[1])):
            continue
        before = prose[max(0, mention.start() - 60) : mention.start()]
        after = prose[mention.end() : mention.end() + 60]
        for role, words in _ROLES.items():
            named = re.search(rf"{words.pattern}{_FILLER}$", before, re.IGNORECASE)
            if named or re.match(rf"(?=\s+(?:is|be|the|for|den)){_FILLER}{words.pattern}", after):
                found.setdefault(symbol[1], role)
    return found
