"""Exact and certified numbers: constants, matrices, roots and spectra."""
