import pytest

from engine.store import FILES, LIVE, Giver, NewText, Origin


@pytest.fixture
def write(store):
    """Join a member if need be, and store texts of theirs."""

    def write(member, *texts, guild="g", origin=Origin.OWN, **details):
        store.members.join(guild, member, [FILES, LIVE], Giver.MEMBER)
        new = [NewText(member, text, origin, **details) for text in texts]
        return store.texts.add(guild, new, FILES)

    return write


@pytest.fixture
def read(store):
    return lambda member, guild="g": [stored.text for stored in store.texts.recent(guild, member)]


@pytest.fixture
def bytes_in():
    return lambda folder: b"\0".join(p.read_bytes() for p in folder.rglob("*") if p.is_file())
