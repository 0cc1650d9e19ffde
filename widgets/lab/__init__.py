"""The Lab: the optimiser at work, on test functions, a model, and your own experiments."""
