"""What every question is built from."""
