"""Where a side begins and ends, and that one which may be cut short or glued is never accused."""

from pathlib import Path

import pytest

import symboundary as sb
from symboundary.reading import grammar, statements, whole_document
from symboundary.reading import syntax as t

STEP = r"(x-\mu)^2 = x^2 - @x\mu + \mu^2"


def parsed(text):
    found = statements.items(whole_document.of_text(text).parts)
    return [item for item in found if isinstance(item, statements.ParsedStatement)]


def guesses(statement):
    return [any(t.is_form(part, "guessed") for part in t.walk(s.node)) for s in statement.sides]


def assert_checked(frame):
    assert sb.check(frame.replace("@", "2")).verdict == "correct"
    assert sb.check(frame.replace("@", "3")).verdict == "wrong"


@pytest.mark.parametrize(
    "frame",
    [
        r"# \quad für alle x",
        r"# \text{ für alle } x",
        r"# \quad dla każdego x",
        r"# \qquad \text{minden valós} x",
        "因此 # 成立",
        "展开可得 #",
        "#，证毕。",
        r"тогда\ #",
        "раскроем скобки #",
        r"donc\ #",
        r"czyli\ też\ #",
        r"\text{Hence}\ #",
        r"\mathrm{schließlich}\quad #",
        "그러므로 #",
        r"# if x > 0",
    ],
)
def test_words_of_any_language_inside_maths(frame):
    assert_checked("$$" + frame.replace("#", STEP) + "$$")


@pytest.mark.parametrize("name", ["距离", "дисперсия", "précision", r"\text{score}"])
def test_a_word_with_arguments_is_a_name(name):
    (statement,) = parsed(rf"$${name}(x) = x^2$$")
    assert len(t.symbols(statement.sides[0].node)) == 2


@pytest.mark.parametrize(
    "cut",
    [
        r"x^2 - 2x\mu \text{ plus } \mu^2",
        r"x^2 - 2x\mu \text{ sowie noch } \mu^2",
        r"x^2 - 2x\mu 加上 \mu^2",
        r"x^2 - 2x\mu плюс ещё \mu^2",
        r"x^2 - 2x\mu \quad \text{(cross term)} \quad + \mu^2",
        r"x^2 - 2x\mu, + \mu^2",
        r"x^2 - 2x\mu; + \mu^2",
        r"x^2 + \mu^2 - 2x \text{mean}",
        r"x^2 + \mu^2 - 4x\mu : 2",
        r"x^2 + \mu^2 - 1,0 \cdot 2x\mu",
        r"x^2 - 2x\mu + \mu^2 \quad x",
        r"x^2 - 2x\mu \quad -(-\mu^2) = (\mu-x)^2",
    ],
)
def test_a_side_that_may_be_cut_or_glued_is_not_accused(cut):
    text = rf"$$(x-\mu)^2 = {cut}$$"
    assert guesses(parsed(text)[0]) == [False, True]
    assert sb.check(text).verdict != "wrong"


def test_a_guess_can_still_be_proved():
    assert sb.check(rf"$${STEP.replace('@', '2')} \text{{ foo }} x$$").verdict == "correct"


def test_an_operator_in_the_prose_between_two_formulas():
    assert sb.check(r"So $(x-\mu)^2 = x^2 - 2x\mu$ + $\mu^2$.").verdict != "wrong"
    assert sb.check(r"So $x^2$ + $\mu^2 - 2x\mu = (x-\mu)^2$.").verdict != "wrong"
    assert_checked(f"- ${STEP}$\n- $x > 0$")


@pytest.mark.parametrize(
    "remark",
    [
        r"\text{ foo } b",
        r"\quad dla każdego x",
        r", \quad k = 1, 2",
        r", \quad x \in \mathbb{R}",
        r"\quad \text{wobei } c = 7",
        r"\quad \text{gdzie } c = 7",
    ],
)
def test_the_next_row_goes_on_from_the_chain(remark):
    rows = rf"(x-\mu)^2 &= (x-\mu)(x-\mu) {remark} \\ &= x^2 - 2x\mu + \mu^2"
    first, *others = parsed(rf"\begin{{align}}{rows}\end{{align}}")
    assert first.relations == ["=", "="]
    assert all(len(other.relations) < 2 for other in others)


def test_the_next_row_goes_on_from_what_an_arrow_leads_to():
    _, second = parsed(r"$$a = b \Rightarrow c = d \\ = e$$")
    assert guesses(second) == [False] * 3


def test_a_row_after_two_chains_is_a_guess():
    _, second = parsed(r"$$a = b, \quad c = d \\ = e$$")
    assert guesses(second) == [False, False, True]


def test_a_row_that_hangs_under_a_side_is_part_of_it():
    (chain,) = parsed(r"\begin{align} a &= b \\ & - c = d \end{align}")
    assert chain.sides[1].node == grammar.of_latex("b - c")
    (chain,) = parsed(r"\begin{align} a &= b \\ & (c + 1) \\ &= d \end{align}")
    assert guesses(chain) == [False, True, False]


@pytest.mark.parametrize(
    "pair",
    [
        r"\Sigma = M_1 \Sigma = M_2",
        r"\mu_1 = 2 \mu_2 = 7",
        r"\mu = 2 \sigma = 7",
        r"g_1(x) = ax g_2(x) = bx",
        r"w = 2a \ b = c",
        "w = 2a\nb = c",
    ],
)
def test_two_definitions_with_nothing_between_them(pair):
    (statement,) = parsed(f"$${pair}$$")
    assert guesses(statement) == [False, True, True]


@pytest.mark.parametrize(
    "chain",
    [r"w = \Sigma^{-1}\mu = A\mu", r"g(x) = p(x)\ \pi_k = c", r"S_0 = S_1 S_2 = A"],
)
def test_a_chain_whose_side_ends_in_a_factor_is_no_guess(chain):
    assert not any(guesses(parsed(f"$${chain}$$")[0]))


def test_what_follows_an_unknown_arrow_is_a_guess():
    (statement,) = parsed(r"$$a = b \twoheadrightarrow c = d$$")
    assert t.is_form(statement.sides[2].node, "guessed")


@pytest.mark.parametrize("arrow", [r"\Downarrow", r"\Updownarrow", "⇓"])
def test_an_arrow_between_rows(arrow):
    first, second = parsed(rf"$$2x = 4 \\ {arrow} \\ x = 2$$")
    assert (first.relations, second.relations, second.joiner) == (["="], ["="], "⇔")


@pytest.mark.parametrize("frame", ["$$#$$$$=@$$", r"\section{A}$$#$$$$=@$$", "$#$$=@$"])
def test_formulas_that_touch(frame):
    left, right = STEP.split("=")
    assert_checked(frame.replace("@", right).replace("#", left))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"\Sigma^{—1}（x－\mu）＋１２", r"\Sigma^{-1}(x-\mu)+12"),
        ("［ａ＋ｂ］／２", "[a+b]/2"),
        ("ŷ - 1", r"\hat{y} - 1"),
        (r"e^(-(x-\mu)^2/2) + 1", r"e^{-(x-\mu)^2/2} + 1"),
        (r"\Sigma^(-1)", r"\Sigma^{-1}"),
        (r"x^(i)", r"x^{(i)}"),
        (r"\mathchoice{a}{b}{c}{d} x", "a x"),
        (r"x \non", "x"),
        (r"\tab x \nn", "x"),
    ],
)
def test_other_ways_to_type_the_same(typed, meant):
    assert grammar.of_latex(typed) == grammar.of_latex(meant)


@pytest.mark.parametrize("typed", [r"\sigma_12", "e^(a-b)^Tx", r"\sumkg a_k", r"\half x"])
def test_what_may_be_meant_otherwise_is_a_guess(typed):
    assert t.is_form(grammar.of_latex(typed), "guessed")


@pytest.mark.parametrize(
    ("macro", "meant"),
    [
        (r"\muk", r"\mu_k"),
        (r"\pik", r"\pi_k"),
        (r"\muh", r"\hat\mu"),
        (r"\hmu", r"\hat\mu"),
        (r"\Sigmah", r"\hat\Sigma"),
        (r"\Sigmainv", r"\Sigma^{-1}"),
        (r"\Sigmakinv", r"\Sigma_k^{-1}"),
        (r"\bmuone", r"\mu_1"),
        (r"\xbar", r"\bar x"),
    ],
)
def test_an_undefined_macro_with_a_conventional_name(macro, meant):
    node = grammar.of_latex(macro)
    assert node == grammar.of_latex(meant)
    assert all(symbol.guessed for symbol in t.symbols(node))


def test_a_guessed_macro_proves_and_does_not_accuse():
    text = "$$" + STEP.replace(r"\mu", r"\muk ") + "$$"
    assert sb.check(text.replace("@", "2")).verdict == "correct"
    assert sb.check(text.replace("@", "3")).verdict == "undecided"


def test_a_class_may_draw_a_known_command_in_its_own_way(tmp_path: Path):
    (tmp_path / "house.cls").write_text(r"\def\vec#1{\fontshape{b}\selectfont#1}\def\bar#1{\vec#1}")
    step = r"(\vec x-\mu)^T(\vec x-\mu) = \bar x^T\vec x - 3\mu^T\vec x + \mu^T\mu"
    notes = tmp_path / "notes.tex"
    notes.write_text(rf"\documentclass{{house}}\begin{{document}}\[{step}\]\end{{document}}")
    assert sb.check(notes).verdict == "wrong"
