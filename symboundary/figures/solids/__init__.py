"""Three features in perspective: quadrics as facets, projected into an ordinary scene."""
