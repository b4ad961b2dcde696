"""What a report says about a verdict."""
