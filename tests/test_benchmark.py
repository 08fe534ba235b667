"""The benchmark's own gauges and verdicts. Nothing is timed here."""

import subprocess
import sys

import pytest

if sys.platform != "linux":
    pytest.skip("the benchmark reads Linux's figures for memory", allow_module_level=True)

from scripts.benchmark.measuring import watching_children
from scripts.benchmark.report import GB, Row, table
from scripts.benchmark.samples import WRITERS, write_export


@pytest.mark.parametrize(
    "row",
    [
        Row("slow", 0.6, within=0.5),
        Row("large", 1, memory=GB + 1, fits=GB),
        Row("unmeasured", 1, fits=GB),
        Row("close to the baseline", 0.2, baseline=0.5, times=3),
    ],
    ids=lambda row: row.what,
)
def test_a_missed_target_is_shown(row):
    assert not row.is_met
    assert "MISSED" in table([row])


def test_a_table_has_the_ratio_and_no_empty_column():
    row = Row("One request", 0.08, baseline=0.5, times=5)
    title, _, line = (
        [cell.strip() for cell in line.strip("|").split("|")] for line in table([row]).splitlines()
    )
    assert title == ["What", "Time", "Against `transformers`", "Target"]
    assert line == ["One request", "80 ms", "6.2×", "5× met"]


def test_the_memory_of_a_grandchild_counts():
    hold = "import sys; held = b'x' * 200_000_000; print(flush=True); sys.stdin.read()"
    start = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {hold!r}])"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", start], **pipes) as child:
        child.stdout.readline()
        with watching_children("holding") as row:
            pass
    assert row.memory > 200_000_000


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_generated_message_is_imported(likeme, tmp_path, suffix):
    export = write_export(tmp_path / f"export{suffix}", messages=60, members=3)
    imported = likeme("import", export, "--guild", "700000000000000001", "--consented")
    assert imported.stdout.startswith("Added 60 texts of 3 members")
