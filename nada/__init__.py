"""NADA: which of these variables are the state? Names load on first use, so that importing is instant."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nada.api import check, run, select
    from nada.errors import NadaError
    from nada.experiments.sweep import sweep
    from nada.result import Result
    from nada.saved import load, schema
    from nada.study import Study

__all__ = ["NadaError", "Result", "Study", "check", "load", "run", "schema", "select", "sweep"]

_MODULES = {
    "api": ("check", "run", "select"),
    "errors": ("NadaError",),
    "experiments.sweep": ("sweep",),
    "result": ("Result",),
    "saved": ("load", "schema"),
    "study": ("Study",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"nada.{module}"), name)
    raise AttributeError(f"module 'nada' has no attribute {name!r}")
