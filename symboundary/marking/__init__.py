"""A final answer against the exact boundary of a model."""
