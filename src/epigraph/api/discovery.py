"""Lets a feature add its handlers or views in a module of its own."""

import pkgutil
from importlib import import_module
from types import ModuleType


def modules_in(package: ModuleType) -> list[ModuleType]:
    found = pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    return [import_module(each.name) for each in found]
