"""Find duplicate records in data frames. All matching is done by the doppel program."""

from .client import Client
from .errors import DoppelError, DoppelWarning, InputError, NotInstalledError, ServerError
from .questions import evaluate, explain, profile, train
from .results import Deduplication, Explanation, Linkage, Model, Profile, Quality, Report, Results
from .runs import dedupe, link
from .state import State

__all__ = [
    "Client",
    "Deduplication",
    "DoppelError",
    "DoppelWarning",
    "Explanation",
    "InputError",
    "Linkage",
    "Model",
    "NotInstalledError",
    "Profile",
    "Quality",
    "Report",
    "Results",
    "ServerError",
    "State",
    "dedupe",
    "evaluate",
    "explain",
    "link",
    "profile",
    "train",
]
