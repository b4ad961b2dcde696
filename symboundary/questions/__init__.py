"""The questions that can be asked of a model: one module for each, listed in `registry`."""
