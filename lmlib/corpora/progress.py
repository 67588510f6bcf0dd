"""What a fetch says while it works. All of it goes to standard error."""

import sys
from typing import Any

from tqdm import tqdm

_LOG_SECONDS = 20


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def progress_bar(description: str, total_bytes: int) -> Any:
    # A terminal or a notebook redraws the bar in place; a log keeps every redraw.
    redraws = sys.stderr.isatty() or "ipykernel" in sys.modules
    return tqdm(
        desc=description,
        total=total_bytes,
        unit="B",
        unit_scale=True,
        ascii=True,
        ncols=90,
        mininterval=0.3 if redraws else _LOG_SECONDS,
        maxinterval=2 * _LOG_SECONDS,
    )
