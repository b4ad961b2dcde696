"""The figure with sliders: a page whose script evaluates the exact symbolic boundary."""
