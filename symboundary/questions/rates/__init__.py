"""What the questions about error rates share."""
