"""The derivation for one model."""
