"""Derivations as data: steps computed by rules and verified by the prover."""
