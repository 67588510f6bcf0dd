"""Where the kit's own files and the user's lasting files are."""

import os
import sysconfig
from pathlib import Path

PACKAGE = Path(__file__).parent


def bundled(name: str) -> Path:
    """A top-level file or folder of the project, in a checkout or in an installed package."""
    installed = PACKAGE.parent / "lmkit_files"
    return (installed if installed.is_dir() else PACKAGE.parent) / name


def prefer_own_environment() -> None:
    """Let child processes find this environment's programs and kernel, activated or not.

    nbgrader runs `alembic` by name, and Jupyter would otherwise prefer a user's own "python3".
    """
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")


def home() -> Path:
    """The folder for corpora and the scoreboard: LMKIT_HOME, or the platform's usual place."""
    from platformdirs import user_data_path

    return Path(os.environ.get("LMKIT_HOME") or user_data_path("lmkit", appauthor=False))
