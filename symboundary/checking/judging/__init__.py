"""What a step claims, and the verdict on it."""
