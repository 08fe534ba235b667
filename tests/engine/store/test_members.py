from engine.store import FILES, LIVE, TAUGHT, Giver, NewText, Origin, Outcome, host_purpose


def add(store, purpose, generations=None):
    return store.texts.add("g", [NewText("ana", purpose, Origin.OWN)], purpose, generations)[0]


def test_nothing_is_stored_before_joining(store):
    assert {add(store, purpose) for purpose in (FILES, LIVE, TAUGHT)} == {Outcome.NO_CONSENT}
    assert store.members.current("g", "ana") is None
    assert store.guilds.list() == []


def test_consent_is_by_purpose_and_records_who_gave_it(store):
    host = host_purpose("llm.example")
    store.members.join("g", "ana", [FILES, host], Giver.OPERATOR)
    assert (add(store, FILES), add(store, LIVE)) == (Outcome.ADDED, Outcome.NO_CONSENT)

    store.members.join("g", "ana", [FILES, LIVE], Giver.MEMBER)
    member = store.members.join("g", "ana", [FILES], Giver.OPERATOR)
    assert member.consents == {FILES: "member", LIVE: "member", host: "operator"}
    assert not member.allows(host_purpose("other.example"))

    store.members.withdraw("g", "ana", host)
    assert not store.members.current("g", "ana").allows(host)


def test_pausing_stops_only_live_collection(store):
    store.members.join("g", "ana", [LIVE], Giver.MEMBER)
    store.members.set_paused("g", "ana", True)
    assert (add(store, LIVE), add(store, TAUGHT)) == (Outcome.NO_CONSENT, Outcome.ADDED)
    store.members.set_paused("g", "ana", False)
    assert add(store, LIVE) == Outcome.ADDED


def test_only_a_forgotten_member_can_bring_themselves_back(store):
    store.members.join("g", "ana", [FILES], Giver.OPERATOR)
    store.erasure.forget("g", "ana")
    assert store.members.current("g", "ana") is None
    assert (store.members.generation("g", "ana"), store.members.list("g")) == (1, [])

    assert store.members.join("g", "ana", [FILES], Giver.OPERATOR) is None
    assert add(store, FILES) == Outcome.FORGOTTEN

    assert store.members.join("g", "ana", [LIVE], Giver.MEMBER).generation == 1
    assert store.members.join("g", "ana", [FILES], Giver.OPERATOR) is None
    assert (add(store, FILES), add(store, LIVE)) == (Outcome.FORGOTTEN, Outcome.ADDED)


def test_work_begun_before_a_forget_writes_nothing_back_after_rejoining(store, write):
    write("ana", "before")
    store.erasure.forget("g", "ana")
    write("ana", "after")
    [stored] = store.texts.recent("g", "ana")

    assert add(store, LIVE, {"ana": 0}) == Outcome.FORGOTTEN
    store.vectors.save("g", "ana", 0, "v1", {stored.id: b"late"})
    assert store.vectors.load("g", "ana", "v1") == {}


def test_servers_are_separate(store, write, read):
    write("ana", "here", message_id="1")
    write("ana", "there", message_id="1", guild="other")
    store.texts.delete("g", ["1"])
    store.erasure.forget("g", "ana")
    assert read("ana", "other") == ["there"]
    assert store.members.guilds() == ["other"]
