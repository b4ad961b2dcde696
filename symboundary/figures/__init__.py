"""Figures: one scene, computed from the exact equations, and a back end for each format."""
