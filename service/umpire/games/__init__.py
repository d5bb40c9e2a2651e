"""The procedures of the games. A module that declares an operation needs no other registration."""

import importlib
import pkgutil

from umpire.engine.operation import AnyOperation, Operation


def operations() -> set[AnyOperation]:
    modules = (importlib.import_module(found.name) for found in pkgutil.walk_packages(__path__, f"{__name__}."))
    return {value for module in modules for value in vars(module).values() if isinstance(value, Operation)}
