import unicodedata

import pytest

import symboundary as sb


@pytest.mark.parametrize("columns", [60, 80])
def test_text_fits_the_terminal(columns, general, worked):
    for derivation in general + worked:
        for line in derivation.render(width=columns).splitlines():
            shown = sum(not unicodedata.combining(character) for character in line)
            # A single number is never broken.
            assert shown <= columns or max(map(len, line.split())) > 40, line


def test_struck_terms_are_struck_in_the_terminal():
    assert str(sb.derive("shared-spherical")).count("x̶ᵀ̶x̶") == 2
