"""Act 4: beyond one unconstrained objective."""
