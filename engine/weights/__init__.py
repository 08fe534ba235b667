"""The folder of shipped weights."""

from pathlib import Path

WEIGHTS = Path(__file__).parent
