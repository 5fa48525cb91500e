"""The ways to reach a desktop. Only this package imports the Rust core."""

from computer_use._core import VERSION, Snapshot, Subject
from computer_use._core import Changes as NativeChanges
from computer_use.adapters.native import NativeAdapter
from computer_use.adapters.view import Delivery, View

__all__ = ["VERSION", "Delivery", "NativeAdapter", "NativeChanges", "Snapshot", "Subject", "View"]
