"""Act 1: a belief over functions."""
