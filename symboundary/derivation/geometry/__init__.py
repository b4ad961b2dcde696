"""What a worked derivation says about the shape of a boundary and the regions of a model."""
