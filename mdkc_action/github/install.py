"""Make the Action's private environment. It runs as a script before anything is installed: standard library only.

install.py fits       exit 0 if this Python can run the Action
install.py install    make the environment, and name its interpreter in the step's outputs
"""

import hashlib
import importlib.util
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ACTION = Path(__file__).resolve().parents[2]
REQUIREMENTS = ACTION / "requirements.txt"
OLDEST, NEWEST = (3, 11), (3, 14)  # requirements.txt has wheels for these
# The command line, search, the hook and plain folders need these. The Action never imports them.
LEFT_OUT = (
    "annotated-doc",
    "colorama",
    "markdown-it-py",
    "mdurl",
    "platformdirs",
    "psutil",
    "pygments",
    "pystemmer",
    "rapidfuzz",
    "rich",
    "shellingham",
    "snowballstemmer",
    "typer",
)
FOR_BUILT_SITES = ("html-to-markdown", "selectolax")
_MOST_PIPS = 4
# The job's mirror and proxy still count; its ideas on where and what to install do not.
_IGNORED_VARIABLES = ("PYTHON", "PIP_PREFIX", "PIP_ROOT", "PIP_CONSTRAINT", "PIP_REQUIREMENT", "PIP_REQUIRE_VENV")


def fits() -> bool:
    is_plain = sys.implementation.name == "cpython" and not sysconfig.get_config_var("Py_GIL_DISABLED")
    has_modules = all(map(importlib.util.find_spec, ("pip", "_sqlite3", "_ssl", "zlib")))
    return is_plain and has_modules and OLDEST <= sys.version_info[:2] <= NEWEST


def install(temporary: Path, reads_built_site: bool) -> Path:
    """Return the environment's interpreter. A job that uses the Action twice installs once."""
    choices = f"{sys.executable} {ACTION} {reads_built_site}"
    name = hashlib.sha256(choices.encode() + REQUIREMENTS.read_bytes()).hexdigest()[:12]
    home = temporary / "mdkc-index" / f"environment-{name}"
    paths = sysconfig.get_paths("venv", {"base": str(home), "platbase": str(home)})
    link = Path(paths["purelib"]) / "mdkc-index.pth"
    if not link.exists():
        venv.create(home, clear=True, symlinks=os.name != "nt")
        # Most of pip's time goes on reading the index's list of files, on one core, so several pips share the work.
        shares = share_out(min(os.cpu_count() or 1, _MOST_PIPS), reads_built_site)
        folders = [home / f"packages-{number}" for number in range(len(shares))]
        pips = list(map(_start_pip, shares, folders))
        statuses = [pip.wait() for pip in pips]
        if any(statuses):
            raise ChildProcessError
        # Our own package needs no build, so there are no build tools to pin.
        link.write_text("".join(f"{folder}\n" for folder in (ACTION, *folders)), encoding="utf-8")
    return Path(paths["scripts"]) / ("python.exe" if os.name == "nt" else "python")


def share_out(count: int, reads_built_site: bool) -> list[list[str]]:
    """Divide the pins evenly by their number of hashes, which tells how many files a package has on the index."""
    pins = REQUIREMENTS.read_text(encoding="utf-8").replace("\\\n", "").splitlines()
    shares: list[list[str]] = [[] for _ in range(count)]
    left_out = LEFT_OUT if reads_built_site else LEFT_OUT + FOR_BUILT_SITES
    for pin in sorted(pins, key=len, reverse=True):
        if pin.partition("==")[0] not in left_out:
            min(shares, key=lambda share: sum(map(len, share))).append(pin)
    return shares


def _start_pip(pins: list[str], folder: Path) -> subprocess.Popen[bytes]:
    file = folder.with_suffix(".txt")
    file.write_text("\n".join(pins), encoding="utf-8")
    env = {name: value for name, value in os.environ.items() if not name.startswith(_IGNORED_VARIABLES)}
    env |= {"PIP_ROOT_USER_ACTION": "ignore", "PIP_REQUIRE_VIRTUALENV": "false"}  # the folder is private either way
    pip = [sys.executable, "-I", "-m", "pip", "--disable-pip-version-check", "--quiet", "install"]
    private = ["--target", str(folder), "--no-user", "--no-compile", "--no-cache-dir"]
    locked = ["--require-hashes", "--only-binary=:all:", "--no-deps", "--requirement", str(file)]
    return subprocess.Popen([*pip, *private, *locked], cwd=folder.parent, env=env)


def main(step: str) -> int:
    if step == "fits":
        return 0 if fits() else 1
    reads_built_site = any(os.environ.get(name, "").strip() for name in ("MDKC_INPUT_BUILT", "MDKC_BUILT"))
    try:
        interpreter = install(Path(os.environ["RUNNER_TEMP"]), reads_built_site)
    except ChildProcessError:
        advice = "Check that the runner can reach its index."
        if reads_built_site:
            advice += " The input built cannot be used on Alpine, on Intel Macs or on Windows on Arm."
        print(f"::error title=mdkc-index::pip failed; its message is above. {advice}")
        return 1
    with open(os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8") as outputs:
        outputs.write(f"python={interpreter}\nlibraries={os.environ.get('LD_LIBRARY_PATH', '')}\n")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
