"""Written expressions as LaTeX or Unicode text, in a textbook's symbols."""
