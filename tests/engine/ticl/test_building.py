import pytest

from engine.app import Engine
from engine.errors import LikemeError
from engine.settings import Settings
from engine.store import host_purpose
from engine.store.backups import back_up
from engine.store.restoring import restore
from engine.store.ticl_builds import TiclBuilds
from engine.ticl.building import build_prompts
from engine.ticl.examples import choose, excerpt
from engine.ticl.prompt import Prompt
from tests.scripted_llm import completion, failure


@pytest.fixture
def build(engine, join, failing):
    join("ana")
    return lambda passes=1, **options: build_prompts(engine, "g", "ana", passes=passes, **options)[
        0
    ]


@pytest.fixture
def stored(store, llm):
    def read(model="writer"):
        found = TiclBuilds(store).of("g", "ana", f"{model} at {llm.host}")
        return found and found.prompt and Prompt.model_validate_json(found.prompt)

    return read


def bodies(llm):
    return [call.body for call in llm.calls]


def test_the_best_checkpoint_is_stored_encrypted(build, stored, store, llm, failing, texts):
    def script(call):
        is_second = call.task and not call.body["seed"] and call.everything.count("<fault>") == 7
        return call.task.lower().rstrip(".") if is_second else failing(call)

    llm.script = script
    outcome = build(passes=4)
    assert (outcome.state, outcome.used) == ("built", (81, 8100, 810))
    assert [checkpoint.step for checkpoint in outcome.checkpoints] == [0, 7, 14, 21, 28]
    assert stored() == outcome.checkpoints[1].prompt
    assert {example.text for example in stored().examples} < set(texts["ana"])
    on_disk = b"".join(path.read_bytes() for path in store.home.iterdir() if path.is_file())
    assert stored().examples[0].text.encode() not in on_disk
    assert b"Fault of" not in on_disk
    assert (build().state, len(llm.calls)) == ("up to date", 81)


def test_a_build_in_small_runs_asks_exactly_what_one_run_asks(build, stored, llm):
    build()
    whole, prompt = bodies(llm), stored()
    llm.calls.clear()
    outcomes = [build(again=True, calls=7), *(build(calls=7) for _ in range(4))]
    assert [outcome.state for outcome in outcomes] == ["paused"] * 4 + ["built"]
    assert [outcome.used.calls for outcome in outcomes] == [7, 7, 7, 7, 2]
    assert (bodies(llm), stored()) == (whole, prompt)


def test_with_no_time_left_nothing_is_asked_or_thrown_away(build, stored, llm):
    build()
    llm.calls.clear()
    outcome = build(minutes=0, again=True)
    assert (outcome.state, outcome.reason, llm.calls) == ("paused", "the time is up", [])
    assert stored()


def test_work_survives_a_failing_endpoint(build, stored, llm, failing):
    llm.script = lambda call: failure(401) if len(llm.calls) == 20 else failing(call)
    with pytest.raises(LikemeError, match="rejected the key"):
        build()
    assert len(stored().examples) == 7
    assert build().used.calls == 30 - 19


def test_a_model_that_never_answers_builds_nothing(build, stored, llm, failing):
    llm.says(completion("and so on", "length"))
    with pytest.raises(LikemeError, match="cut off in mid-reply, and 8 calls in a row"):
        build()
    assert not stored()
    llm.script = failing
    assert build().used.calls == 30


def test_another_model_needs_another_prompt_but_another_explainer_does_not(build, stored, llm):
    build()
    for changes, state in [({"llm_explainer": "x"}, "up to date"), ({"llm_model": "y"}, "built")]:
        assert not stored("y")
        other = Engine(Settings(**changes))
        assert build_prompts(other, "g", passes=1)[0].state == state
        other.close()
    assert stored("y")
    assert not stored()


def test_an_unfaithful_neutral_version_gives_way_to_one_made_by_rule(build, stored, llm, failing):
    build()
    assert [e.task for e in stored().examples][:1] == [f"{stored().examples[0].text.upper()}."]
    llm.script = lambda call: (
        "Glad to help with 97 things." if call.tagged("message") else failing(call)
    )
    build(again=True)
    for example in stored().examples:
        assert "97" not in example.task
        assert example.task[0].isupper()


@pytest.mark.parametrize(
    "remove",
    [
        lambda store, message: store.texts.delete("g", [message]),
        lambda store, message: store.texts.edit("g", message, "something else entirely"),
        lambda store, _: store.texts.remove_channel("g", "chat"),
        lambda store, _: store.erasure.forget("g", "ana"),
    ],
)
def test_a_prompt_goes_with_a_text_that_it_quotes(build, stored, store, texts, llm, remove):
    build()
    asked = "\n".join(call.everything for call in llm.calls)
    unquoted = next(place for place, text in enumerate(texts["ana"]) if text not in asked)
    store.texts.delete("g", [f"ana{unquoted}"])
    remove(store, f"ana{texts['ana'].index(stored().examples[3].text)}")
    assert store.query("SELECT * FROM ticl_builds") == []
    assert store.query("SELECT * FROM ticl_sources") == []


def test_a_backup_brings_a_prompt_back_unless_its_text_was_deleted(
    build, stored, store, settings, texts, tmp_path
):
    build()
    prompt = stored()
    back_up(store, tmp_path / "backup.zip")
    restore(tmp_path / "backup.zip", store.home, settings.key_file)
    assert stored() == prompt
    store.texts.delete("g", [f"ana{texts['ana'].index(prompt.examples[0].text)}"])
    restore(tmp_path / "backup.zip", store.home, settings.key_file)
    assert not stored()


@pytest.mark.parametrize(
    ("change", "state"),
    [
        (lambda store, host: store.members.withdraw("g", "ana", host_purpose(host)), "skipped"),
        (lambda store, _: store.erasure.forget("g", "ana"), "skipped"),
        (lambda store, _: store.texts.remove_channel("g", "chat"), "paused"),
    ],
)
def test_a_build_sends_nothing_more_once_it_may_not(build, store, llm, failing, change, state):
    def script(call):
        if len(llm.calls) == 5:
            change(store, llm.host)
        return failing(call)

    llm.script = script
    assert (build().state, len(llm.calls)) == (state, 5)


def test_a_prompt_holds_one_members_text_and_only_if_they_agreed(engine, join, failing, llm, texts):
    join("ana")
    join("ben", agreed=False)
    join("cy", ["hi there", "ok then"])
    outcomes = build_prompts(engine, "g", passes=1)
    assert [(o.member, o.state) for o in outcomes] == [("ana", "built"), ("cy", "skipped")]
    assert not any(text in call.everything for text in texts["ben"] for call in llm.calls)
    with pytest.raises(LikemeError, match=f"'ben' in server 'g' has not agreed.*{llm.host}"):
        build_prompts(engine, "g", "ben")


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("> what they said\nyeah that works for me 🙂", "yeah that works for me 🙂"),
        ("<@12>, that works for me", "that works for me"),
        ('she said "never again" and left', None),
        ("call me on [redacted] later", None),
        ("```\nprint(1)\n```", None),
    ],
)
def test_an_example_is_the_members_own_prose(message, expected):
    assert excerpt(message) == expected


def test_examples_are_varied_and_hold_no_secret(engine, join):
    alike = [f"im going to the {place} later today" for place in "shop park gym pool bank".split()]
    others = ["did anyone see that game", "cant believe it rained again lol"]
    join("ana", [*alike, *others, "ok", "my password is hunter22 dont tell"])
    chosen = [one.text for one in choose(engine.profiles.get("g", "ana"), 20)]
    assert set(others) < set(chosen[:3])
    assert chosen[7:] == ["ok"]
