from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count, permutations

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.store import FILES, Giver, NewText, Origin, Outcome

SENT = datetime(2018, 7, 19, 23, 9, 4, 789_000, tzinfo=UTC)
ID = str((round(SENT.timestamp() * 1000) - 1_420_070_400_000) << 22)
LIVE_WORDS = "ask <@456> about it <:blob:123>"
EXPORTED_WORDS = "ask @Bo Diddley about it :blob:"

# One message, as each source gives it.
COPIES = {
    "live": NewText("ana", LIVE_WORDS, Origin.DISCORD_API, ID, SENT, "7"),
    "json": NewText("ana", EXPORTED_WORDS, Origin.DISCORD_API, ID, SENT, "7"),
    "csv": NewText("ana", EXPORTED_WORDS, Origin.DISCORD_API, None, SENT),
    "old csv": NewText(
        "ana",
        EXPORTED_WORDS,
        Origin.DISCORD_API,
        time=SENT.replace(second=0, microsecond=0) + timedelta(hours=5, minutes=30),
        time_is_local=True,
    ),
    "package": NewText("ana", LIVE_WORDS, Origin.OWN, ID, SENT.replace(microsecond=0), "7"),
}


@pytest.fixture
def add(store):
    store.members.join("g", "ana", [FILES], Giver.MEMBER)
    return lambda *texts: store.texts.add("g", texts, FILES)


@pytest.mark.parametrize(("first", "second"), list(permutations(COPIES, 2)))
def test_one_message_from_two_sources_is_one_text(store, add, first, second):
    again = Outcome.MADE_OWN if second == "package" else Outcome.DUPLICATE
    assert add(COPIES[first], COPIES[second]) == [Outcome.ADDED, again]
    assert add(COPIES[first], COPIES[second]) == [Outcome.DUPLICATE] * 2
    [stored] = store.texts.recent("g", "ana")
    assert (stored.origin == Origin.OWN) == ("package" in (first, second))


@pytest.mark.parametrize("stored_as", ["live", "csv", "package"])
def test_no_export_brings_back_a_deleted_message(store, add, read, stored_as):
    add(COPIES[stored_as])
    store.texts.delete("g", [ID])
    assert set(add(*COPIES.values())) == {Outcome.DELETED}
    assert (read("ana"), store.texts.count("g", "ana")) == ([], 0)


def test_a_deletion_holds_for_a_message_that_was_never_stored(store, add):
    store.texts.delete("g", [ID])
    assert set(add(COPIES["json"], COPIES["csv"], COPIES["package"])) == {Outcome.DELETED}


def test_different_messages_are_not_merged(add):
    live, csv, old = COPIES["live"], COPIES["csv"], COPIES["old csv"]
    assert set(
        add(
            live,
            replace(live, message_id="2"),
            replace(csv, time=SENT + timedelta(seconds=1)),
            replace(csv, time=SENT + timedelta(milliseconds=5), text="ask @Bo about that"),
            replace(old, time=old.time + timedelta(minutes=1)),
            replace(old, time=old.time + timedelta(days=1)),
        )
    ) == {Outcome.ADDED}


def test_identical_lines_without_id_or_time_are_one_text(write, read):
    write("ana", "lol", "lol", " lol\n", "LOL")
    write("bo", "lol")
    assert (read("ana"), read("bo")) == (["LOL", "lol"], ["lol"])


def test_recent_is_newest_first_with_undated_texts_last(store, write):
    write("ana", "undated")
    for day in (2, 3, 1):
        write("ana", f"day {day}", time=SENT + timedelta(days=day))
    assert [t.text for t in store.texts.recent("g", "ana", 2)] == ["day 3", "day 2"]
    assert [t.time for t in store.texts.recent("g", "ana", 9)][2:] == [SENT + timedelta(1), None]


def test_an_edit_gives_a_new_id_and_outlasts_old_exports(store, add):
    add(COPIES["package"])
    [before] = store.texts.recent("g", "ana")
    store.vectors.save("g", "ana", 0, "v1", {before.id: b"old"})
    store.texts.edit("g", ID, LIVE_WORDS)
    assert store.texts.recent("g", "ana") == [before]

    store.texts.edit("g", ID, "never mind")

    add(COPIES["json"], COPIES["csv"], COPIES["old csv"])
    add(replace(COPIES["csv"], text="never mind"))
    [after] = store.texts.recent("g", "ana")
    assert (after.text, after.origin, after.channel) == ("never mind", Origin.DISCORD_API, "7")
    assert after.id > before.id
    assert store.vectors.load("g", "ana", "v1") == {}


def test_the_revision_rises_exactly_when_texts_change(store, add):
    def changes(action):
        before = store.members.current("g", "ana").revision
        action()
        return store.members.current("g", "ana").revision > before

    assert changes(lambda: add(COPIES["live"], replace(COPIES["live"], message_id="2")))
    assert not changes(lambda: add(COPIES["live"]))
    assert changes(lambda: add(COPIES["package"]))
    assert changes(lambda: store.texts.edit("g", ID, "edited"))
    assert changes(lambda: store.texts.delete("g", [ID]))
    assert not changes(lambda: store.texts.delete("g", [ID]))
    assert changes(lambda: store.texts.remove_channel("g", "7"))


def test_removing_a_channel_takes_its_threads_and_is_final_only_if_deleted(store, write, read):
    write("ana", "in channel", channel="7")
    write("ana", "in thread", channel="70", parent_channel="7")
    write("ana", "elsewhere", channel="8")
    store.texts.remove_channel("g", "7")
    assert read("ana") == ["elsewhere"]
    assert write("ana", "in channel", channel="7") == [Outcome.ADDED]

    store.texts.remove_channel("g", "7", deleted=True)
    assert write("ana", "in thread", channel="70", parent_channel="7") == [Outcome.DELETED]


def test_vectors_follow_their_text_owner_and_encoder(store, write):
    write("ana", "one", message_id="1")
    write("ana", "two", message_id="2")
    write("bo", "not hers")
    two, one, other = (t.id for name in ("ana", "bo") for t in store.texts.recent("g", name))
    store.vectors.save("g", "ana", 0, "v1", {one: b"1", two: b"2", other: b"x"})
    assert store.vectors.load("g", "ana", "v1") == {one: b"1", two: b"2"}

    store.texts.delete("g", ["1"])
    store.vectors.save("g", "ana", 0, "v2", {one: b"late"})
    assert store.vectors.load("g", "ana", "v1") == store.vectors.load("g", "ana", "v2") == {}


def test_any_text_comes_back_exactly_and_only_once(store, write, read):
    names = count()

    @settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
    @given(st.text(st.characters(codec="utf-8")).filter(str.strip))
    def check(text):
        member = str(next(names))
        assert write(member, text, text) == [Outcome.ADDED, Outcome.DUPLICATE]
        assert read(member) == [text]

    check()
