"""The derivations for any model under one covariance assumption."""
