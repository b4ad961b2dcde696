"""What a boundary is: its quadric, shape, regions and error rates."""
