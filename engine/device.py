"""Where models run."""

import ctypes
import os
import shutil
import sysconfig
from pathlib import Path

from engine.errors import LikemeError
from engine.progress import note
from engine.settings import Settings

# Requests run side by side, one thread each: CTranslate2 is slower with two on a short text.
WORKERS = min(os.cpu_count() or 1, 4)
CUBLAS = ("cublasLt64_12.dll", "cublas64_12.dll", "libcublasLt.so.12", "libcublas.so.12")


def _load_cublas() -> bool:
    """CTranslate2 opens cuBLAS by name, and pip installs it where the loader does not look."""
    package = Path(sysconfig.get_path("purelib"), "nvidia", "cublas")
    try:
        for name in CUBLAS[:2] if os.name == "nt" else CUBLAS[2:]:
            ctypes.CDLL(str(next(package.glob(f"*/{name}"), name)))
    except OSError:
        return False
    return True


def gpu_problem() -> str | None:
    """Why this machine's NVIDIA card cannot serve rewrites. None when it can, or there is none."""
    import ctranslate2

    if not ctranslate2.get_cuda_device_count():
        has_card = shutil.which("nvidia-smi")
        return "CUDA cannot see the NVIDIA card. Update its driver." if has_card else None
    if not _load_cublas():
        return 'cuBLAS 12 is missing. Delete .venv and run scripts/run, or install ".[cuda]".'
    return None


def serving_device(settings: Settings) -> str:
    import ctranslate2

    if settings.device == "cpu":
        return "cpu"
    problem = gpu_problem()
    if ctranslate2.get_cuda_device_count() and not problem:
        return "cuda"
    if settings.device == "cuda":
        raise LikemeError(
            f"LIKEME_DEVICE is cuda. {problem or 'There is no NVIDIA card: unset it.'}"
        )
    if problem:
        note(f"Running on the CPU. {problem}")
    return "cpu"
