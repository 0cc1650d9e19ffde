"""Act 2: the Gaussian process."""
