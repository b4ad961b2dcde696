"""Models with a wanted boundary and numbers that can be worked by hand."""
