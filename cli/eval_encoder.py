"""`likeme eval encoder`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.option("--model", help="A sentence-transformers name or path. Default: the shipped encoder.")
@click.option("--history", type=_FILE, help="JSON Lines that each member's mean is made from.")
@click.option("--held-out", type=_FILE, help="JSON Lines whose authors are to be named.")
@click.option("--stel", type=_FOLDER, help="A folder of STEL's .tsv question files.")
@click.option("--threads", type=click.IntRange(min=1), default=1, show_default=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def encoder(
    model: str | None,
    history: Path | None,
    held_out: Path | None,
    stel: Path | None,
    threads: int,
    as_json: bool,
) -> None:
    """Measure a style encoder: attribution, speed and STEL."""
    if (history is None) != (held_out is None) or not (history or stel):
        raise click.UsageError("Give --history with --held-out, or --stel, or all three.")

    from threadpoolctl import threadpool_limits

    from engine.evaluation.encoders import attribute, read_authors, read_stel, score_stel_files
    from engine.style.encoder import load_encoder

    # Files first: a mistake in one should not wait for a model's download.
    texts = [read_authors(path) for path in (history, held_out) if path]
    questions = read_stel(stel) if stel else {}
    measured = load_encoder(model)
    report: dict[str, Any] = {"encoder": measured.version}
    with threadpool_limits(threads):
        if texts:
            report["attribution"] = asdict(attribute(measured, *texts))
        if questions:
            scores = score_stel_files(measured, questions)
            report["stel"] = {name: asdict(score) for name, score in scores.items()}
    click.echo(json.dumps(report) if as_json else _describe(report))


def _describe(report: dict[str, Any]) -> str:
    lines = [f"Encoder: {report['encoder']}"]
    if result := report.get("attribution"):
        lines += [
            "Attribution: {accuracy:.3f} of {messages:,} messages by {authors} authors".format(
                **result
            ),
            f"Speed: {result['messages_per_second']:,.0f} messages a second",
        ]
    if scores := report.get("stel"):
        lines.append("Questions   STEL  STEL-or-content  File")
        lines += [
            f"{score['questions']:9}  {score['stel']:.3f}  {score['stel_or_content']:15.3f}  {name}"
            for name, score in scores.items()
        ]
    return "\n".join(lines)
