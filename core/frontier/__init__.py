"""Small versions of the methods on slides 71 to 85, one a file. Import each from its own file."""
