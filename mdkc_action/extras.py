"""Optional dependencies. A missing one is an error that names the command which installs it."""

import shlex
import sys
from importlib.util import find_spec

from mdkc_action.errors import MdkcError


def is_installed(*modules: str) -> bool:
    return all(sys.modules.get(module) or find_spec(module) for module in modules)


def require(extra: str, purpose: str, *modules: str) -> None:
    if not is_installed(*modules):
        raise MdkcError(f"{purpose} needs the extra mdkc-index[{extra}]. Install it with: {install_command(extra)}")


def install_command(extra: str) -> str:
    """It names the extra's packages and this interpreter, so it works wherever we were installed from."""
    from importlib.metadata import requires

    requirements = (line.partition(";") for line in requires("mdkc-index") or ())
    packages = [name.strip() for name, _, marker in requirements if marker.replace('"', "'").endswith(f"'{extra}'")]
    # The environments that uv makes have no pip.
    pip = [sys.executable, "-m", "pip", "install"]
    command = [*(pip if find_spec("pip") else ["uv", "pip", "install", "--python", sys.executable]), *packages]
    if sys.platform == "win32":  # cmd.exe knows only double quotes
        return " ".join(word if shlex.quote(word) == word else f'"{word}"' for word in command)
    return shlex.join(command)
