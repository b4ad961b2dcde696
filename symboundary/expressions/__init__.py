"""Formulas as they stand on the page, and the interpreter that gives them a value."""
