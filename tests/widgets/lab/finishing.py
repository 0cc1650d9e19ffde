def finished(demo, **settings):
    """The state that these settings lead to, once the demo's long work is done."""
    widget = demo(**settings)
    widget.set()
    return widget.state
