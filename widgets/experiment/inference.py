from widgets.experiment.plan import Plan, Settings
from widgets.experiment.table import Table


def infer(table: Table, settings: Settings | None = None) -> Plan:
    """An unreadable cell does not stop this; `problems` lists them."""
    raise NotImplementedError
