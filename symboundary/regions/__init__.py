"""Where each decision wins: the quadric of a pair, its shape, and the decision surface."""
