"""Find duplicate records in data frames. All matching is done by the doppel program."""

from .client import Client
from .errors import DoppelError, DoppelWarning, InputError, NotInstalledError, ServerError
from .questions import evaluate, explain, profile
from .results import Deduplication, Explanation, Linkage, Profile, Quality, Report
from .runs import dedupe, link

__all__ = [
    "Client",
    "Deduplication",
    "DoppelError",
    "DoppelWarning",
    "Explanation",
    "InputError",
    "Linkage",
    "NotInstalledError",
    "Profile",
    "Quality",
    "Report",
    "ServerError",
    "dedupe",
    "evaluate",
    "explain",
    "link",
    "profile",
]
