"""How far a slash or a function without brackets reaches. The likeliest answer comes first."""

from symboundary.checking.meaning import habits
from symboundary.checking.meaning.readings import Reading
from symboundary.checking.reading import syntax as t

# A factor, after what joins it to the one before.
Unit = tuple[str, t.Node]


def of_divisor(reading: Reading, units: list[Unit], at: int, end: int) -> int:
    """a/2σ² usually divides by all that follows, and 1/2 x only by the 2."""
    wide = end
    while wide < len(units) and not units[wide][0] and not isinstance(units[wide][1], t.Function):
        wide += 1
    if wide == end:
        return end
    numbers = all(isinstance(unit, t.Numeral) for _, unit in units[at - 1 : at + 1])
    near = end + 1 if habits.is_positive(units[end][1]) and not numbers else end
    options = list(dict.fromkeys((near, end, end + 1, wide)))
    return options[reading.choose(("slash", id(units[at][1])), len(options))]


def of_function(reading: Reading, function: t.Function, rest: list[Unit]) -> int:
    """How many factors a function applies to: log 2π takes two, and log(a) b takes one."""
    first = rest[0][1]
    if isinstance(first, t.Function):
        return 1 + (
            of_function(reading, first, rest[1:])
            if len(rest) > 1 and first.name not in "∑∏"
            else len(rest) - 1
        )
    whole = 1
    while whole < len(rest) and getattr(rest[whole][1], "name", "") not in ("log", "∑"):
        whole += 1
    if isinstance(first, t.Bracket) and (function.name != "log" or first.opener == ""):
        return 1
    usual = whole if function.name == "exp" else 1
    if function.name == "log" and not isinstance(first, t.Bracket):
        while usual < whole and rest[usual][0] in ("", "/") and habits.is_positive(rest[usual][1]):
            usual += 1
        density = any(getattr(unit, "name", "") in ("exp", "∏") for _, unit in rest[:whole])
        usual = whole if density else usual
    options = list(dict.fromkeys((usual, 1, whole)))
    return options[reading.choose(("extent", id(function)), len(options))]
