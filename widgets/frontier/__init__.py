"""Demos of the Frontier: three walls, and ways over them."""
