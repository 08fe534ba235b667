"""Make .venv if it is missing or stale, then run likeme or its checks there.

    python scripts/bootstrap.py run ARGS…
    python scripts/bootstrap.py test [PYTEST_ARGS…]

Only the standard library is used, since nothing else is installed yet.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
CONSTRAINTS = ROOT / "constraints.txt"
TORCH = "torch==2.16.0"
CHECKS = ("ruff check .", "ruff format --check .", "lint-imports", "mypy")
WORKERS = ("--numprocesses=2", "--dist=loadfile")
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


def has_nvidia_card() -> bool:
    smi = shutil.which("nvidia-smi")
    return smi is not None and subprocess.run([smi, "-L"], capture_output=True).returncode == 0


def install(*arguments: str, installer: tuple[str, ...] = ("pip", "install")) -> None:
    # Standard output is kept for likeme's results, and standard input for its draft.
    command = [str(PYTHON), "-m", *installer, *arguments]
    subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, cwd=ROOT, check=True)


def install_torch(cuda: bool) -> None:
    """Ahead of the rest, or pip would take several GB of CUDA on Linux and none on Windows."""
    from_pip = [str(PYTHON), "-m", "pip", "install", "--no-deps", f"{TORCH}+cpu"]
    # A mirror or a wheel folder that pip is set up with may hold the CPU build.
    if not (cuda or subprocess.run(from_pip, capture_output=True).returncode):
        return
    install("uv")
    backend = f"--torch-backend={'auto' if cuda else 'cpu'}"
    try:
        install(TORCH, backend, "--reinstall-package=torch", installer=("uv", "pip", "install"))
    except subprocess.CalledProcessError:
        print("PyTorch's own index is out of reach, so pip's build is used.", file=sys.stderr)


def set_up(for_tests: bool) -> None:
    cuda = shutil.which("nvidia-smi") is not None
    recipe = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes()
    recipe += f"{ROOT} {TORCH} {cuda}".encode()
    digest = hashlib.sha256(recipe).hexdigest()
    stamp = ENVIRONMENT / f"likeme-installed-{sys.version_info.major}.{sys.version_info.minor}"
    installed = stamp.read_text() if stamp.exists() and PYTHON.exists() else ""
    if installed in (f"{digest} dev", f"{digest} {'dev' if for_tests else 'run'}"):
        return
    print("Setting up .venv. This takes a few minutes, once.", file=sys.stderr)
    if not installed:
        venv.create(ENVIRONMENT, with_pip=True, clear=True, symlinks=os.name != "nt")
    cuda = has_nvidia_card()
    install_torch(cuda)
    extras = ",".join(["dev"] * for_tests + ["cuda"] * cuda)
    install("--editable", f".[{extras}]" if extras else ".", "--constraint", str(CONSTRAINTS))
    stamp.write_text(f"{digest} {'dev' if for_tests else 'run'}")


def find_browser() -> str | None:
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def get_browser() -> None:
    """For the admin's test: the system's Chromium if it has or may have one, else Playwright's."""
    if find_browser():
        return
    commands = [[str(PYTHON), "-m", "playwright", "install", "--only-shell", "chromium"]]
    # On Ubuntu that package only installs a snap.
    if Path("/etc/debian_version").exists() and os.geteuid() == 0 and not shutil.which("snap"):
        packages = ["--yes", "--no-install-recommends", "chromium"]
        commands = [["apt-get", "update"], ["apt-get", "install", *packages]]
    quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    # Only the last counts: an update fails if any one of its sources is down.
    if [subprocess.call(command, stdout=sys.stderr, env=quiet) for command in commands][-1]:
        print("The admin's browser test will fail. Put Chromium on PATH.", file=sys.stderr)


def main(task: str, *arguments: str) -> int:
    try:
        set_up(for_tests=task == "test")
    except subprocess.CalledProcessError:
        sys.exit("Setting up .venv failed. Fix the cause shown above, then run this again.")
    if task == "run":
        command = [str(PYTHON), "-P", "-m", "cli", *arguments]
        # Windows has no exec: there the call would return to the prompt at once.
        return subprocess.call(command) if os.name == "nt" else os.execv(PYTHON, command)
    get_browser()
    for program, *options in [*map(str.split, CHECKS), ["pytest", *WORKERS, *arguments]]:
        if status := subprocess.call([PROGRAMS / program, *options], cwd=ROOT):
            return status
    return 0


if __name__ == "__main__":
    if sys.version_info < (3, 14):  # noqa: UP036
        sys.exit("likeme needs Python 3.14 or newer. Install it, or name it in PYTHON.")
    sys.exit(main(*sys.argv[1:]))
