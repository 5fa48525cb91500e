"""The record of every look and action: JSON Lines, each holding the hash of the one before."""

from computer_use.trace.reader import last_run, last_run_in
from computer_use.trace.sessions import session_trace_id
from computer_use.trace.writer import Trace, new_trace_id

__all__ = ["Trace", "last_run", "last_run_in", "new_trace_id", "session_trace_id"]
