"""Use cases: steps, and checks that say whether they worked."""

from computer_use.usecases.cases import Case
from computer_use.usecases.catalog import Catalog
from computer_use.usecases.results import CaseResult, Report

__all__ = ["Case", "CaseResult", "Catalog", "Report"]
