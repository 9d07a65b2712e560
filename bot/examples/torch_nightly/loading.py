"""Find the models in a file or folder. This runs their code, so it happens only in child processes."""

import sys
import traceback
from collections.abc import Callable
from importlib import util
from pathlib import Path
from typing import Any

from bot.errors import UserError

Maker = Callable[[], tuple[Any, tuple[Any, ...]]]


def models_in(file: Path) -> dict[str, Maker]:
    spec = util.spec_from_file_location(f"nightly_models_{file.stem}", file)
    if not spec or not spec.loader:
        raise UserError(f"{file}: not a Python file")
    sys.path.insert(0, str(file.resolve().parent))  # for its own helpers
    module = sys.modules[spec.name] = util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception:
        raise UserError(f"{file}: cannot be imported\n{traceback.format_exc()}") from None
    models = getattr(module, "MODELS", {})
    if not isinstance(models, dict) or not all(isinstance(k, str) and callable(v) for k, v in models.items()):
        raise UserError(f"{file}: MODELS must map each name to a function that returns (model, inputs)")
    return models


def find_models(path: Path) -> dict[str, Path]:
    """The file of each model."""
    found: dict[str, Path] = {}
    for file in sorted(path.glob("[!_]*.py")) if path.is_dir() else [path]:
        for name in models_in(file):
            if found.setdefault(name, file) != file:
                raise UserError(f"{file}: the model {name!r} is also in {found[name]}")
    if not found:
        raise UserError(f"{path}: defines no MODELS")
    return found
