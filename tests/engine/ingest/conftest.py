import json

import pytest

from engine.ingest.importer import import_paths
from engine.ingest.reading import Options

GUILD = "900"


@pytest.fixture
def save(tmp_path):
    """Write text or bytes as they are, and anything else as JSON."""

    def save(name, content):
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=2, ensure_ascii=False)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def run(engine):
    def run(*paths, guild=GUILD, consented=True, **options):
        return import_paths(engine, paths, Options(guild, consented, **options))

    return run


@pytest.fixture
def stored(store):
    """Each member's texts, or another of their fields, oldest first."""

    def stored(field="text", guild=GUILD):
        return {
            member.member: [getattr(t, field) for t in store.texts.recent(guild, member.member)][
                ::-1
            ]
            for member in store.members.list(guild)
        }

    return stored
