"""Jupyter reads this where someone else starts the server: on Binder, and on JupyterHub."""

from widgets.serve.settings import configure

configure(get_config())  # type: ignore[name-defined]  # noqa: F821
