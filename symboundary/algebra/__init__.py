"""Written expressions, exact constants and the prover."""
