"""What a snapshot holds, as text and as tables."""

from computer_use._core import Snapshot
from computer_use.adapters.boundary import parse_list
from computer_use.protocol.tables import Table


def tables_in(snapshot: Snapshot) -> list[Table]:
    return parse_list(Table, snapshot.tables())
