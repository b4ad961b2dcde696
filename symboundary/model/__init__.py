"""A validated, exact model of Gaussian classes, and its discriminants."""
