"""Agent loops. Each of their actions is guarded and traced, and model output is only ever data."""

from computer_use.agents.deciders import ChatDecider, Choice, Decider, JevDecider, Question
from computer_use.agents.predictions import Prediction, parse_prediction
from computer_use.agents.reports import Checkpoint, RouteResult
from computer_use.agents.router import Planner, run_router
from computer_use.agents.settings import ModelSettings
from computer_use.agents.task import Task
from computer_use.agents.vision import VisionResult, run_vision

__all__ = [
    "ChatDecider",
    "Checkpoint",
    "Choice",
    "Decider",
    "JevDecider",
    "ModelSettings",
    "Planner",
    "Prediction",
    "Question",
    "RouteResult",
    "Task",
    "VisionResult",
    "parse_prediction",
    "run_router",
    "run_vision",
]
