"""Gaussian classes and their validation."""
