"""Act 3: where to look next."""
