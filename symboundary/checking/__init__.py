"""From a person's document to a verdict on each of its steps."""
