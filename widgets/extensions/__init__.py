"""The Extensions: shared outputs, and EHVI beyond two independent objectives."""
