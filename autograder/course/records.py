"""The small JSON files under status/. Each holds one dataclass."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from lmlib.atomic import write_text
from lmlib.errors import UserError

Record = TypeVar("Record")


def load(kind: Callable[..., Record], path: Path, made_by: str) -> Record | None:
    """None if there is no such file. `made_by` is the command that would write it again."""
    if not path.exists():
        return None
    try:
        return kind(**json.loads(path.read_text(encoding="utf-8")))
    except (ValueError, TypeError):
        raise UserError(f"{path} is damaged. Delete it and {made_by} again.") from None


def save(path: Path, record: Any) -> None:
    write_text(path, json.dumps(asdict(record), indent=1) + "\n")
