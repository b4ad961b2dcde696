"""Error rates that have no closed form. Each is computed twice, by different routes."""
