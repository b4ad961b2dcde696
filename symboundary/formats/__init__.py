"""Documents as files: one module for each format."""
