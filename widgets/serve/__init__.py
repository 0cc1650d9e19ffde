"""Serving the notebooks: the command line, and the settings for Voilà and JupyterLab."""
