"""The record of every look and action: JSON Lines, each holding the hash of the one before."""

from computer_use.trace.folder import all_traces, find_trace
from computer_use.trace.reader import last_run_in, read_events
from computer_use.trace.sessions import last_run, session_trace_id
from computer_use.trace.writer import Trace, new_trace_id

__all__ = [
    "Trace",
    "all_traces",
    "find_trace",
    "last_run",
    "last_run_in",
    "new_trace_id",
    "read_events",
    "session_trace_id",
]
