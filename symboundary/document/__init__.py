"""A derivation as data: blocks, sentences and results, and the writer that collects them."""
