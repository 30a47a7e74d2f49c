"""Make the Action's private environment. It runs as a script before anything is installed: standard library only."""

import hashlib
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ACTION = Path(__file__).resolve().parents[2]
REQUIREMENTS = ACTION / "requirements.txt"


def install(temporary: Path) -> Path:
    """The environment's interpreter. A job that uses the Action twice installs once."""
    name = hashlib.sha256(f"{sys.executable} {ACTION}".encode() + REQUIREMENTS.read_bytes()).hexdigest()[:12]
    home = temporary / "mdkc-index" / f"environment-{name}"
    paths = sysconfig.get_paths("venv", {"base": str(home), "platbase": str(home)})
    python = Path(paths["scripts"]) / ("python.exe" if os.name == "nt" else "python")
    link = Path(paths["purelib"]) / "mdkc-index.pth"
    if not link.exists():
        venv.create(home, clear=True, symlinks=os.name != "nt")
        # The job's mirror and proxy still count; its ideas on where and what to install do not.
        ignored = ("PYTHON", "PIP_USER", "PIP_TARGET", "PIP_PREFIX", "PIP_ROOT", "PIP_CONSTRAINT", "PIP_REQUIREMENT")
        env = {name: value for name, value in os.environ.items() if not name.startswith(ignored)}
        pip = [sys.executable, "-I", "-m", "pip", "--python", str(python), "--disable-pip-version-check", "--quiet"]
        locked = ["--require-hashes", "--only-binary=:all:", "--no-deps", "--requirement", str(REQUIREMENTS)]
        subprocess.run([*pip, "install", "--no-compile", "--no-cache-dir", *locked], cwd=home, env=env, check=True)
        link.write_text(f"{ACTION}\n", encoding="utf-8")  # the package needs no build, so no build tools to pin
    return python


if __name__ == "__main__":
    try:
        interpreter = install(Path(os.environ["RUNNER_TEMP"]))
    except subprocess.CalledProcessError:
        print("::error title=mdkc-index::pip failed; its message is above. Check that the runner can reach its index.")
        sys.exit(1)
    with open(os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8") as outputs:
        outputs.write(f"python={interpreter}\nlibraries={os.environ.get('LD_LIBRARY_PATH', '')}\n")
