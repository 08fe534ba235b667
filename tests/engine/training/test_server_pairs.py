from datetime import UTC, datetime

import pytest

from engine.rewrite.meaning import MeaningModel
from engine.rewrite.prompt import shorten_example
from engine.store import FILES, Giver, NewText, Origin
from engine.store.feedback import Feedback, Preference
from engine.store.permissions import Permissions
from engine.training.origins import Declined, trainable
from engine.training.private_words import Change, shareable, with_stand_ins
from engine.training.server_pairs import LessonMaker, is_held_out
from tests.voices import LOWER, SUBJECTS, teach


def collect(store, guild, member, texts):
    store.members.join(guild, member, [FILES], Giver.OPERATOR)
    store.texts.add(guild, [NewText(member, text, Origin.DISCORD_API) for text in texts], FILES)


def prefer(store, guild, member, draft, preferred):
    fields = {"kind": "edit", "shown": draft, "method": "rag", "time": datetime.now(UTC)}
    Feedback(store).add(guild, member, Preference(draft=draft, preferred=preferred, **fields))


def lessons_of(engine, guild):
    material, meaning = trainable(engine.store, guild), MeaningModel(engine.settings)
    return LessonMaker(material, engine.settings, engine.profiles.encoder, meaning).lessons(
        2, False
    )


def test_discords_texts_and_feedback_wait_for_that_servers_permission(engine, store, likeme):
    for guild in ("g", "other"):
        collect(store, guild, "ana", LOWER)
        prefer(store, guild, "ana", "Hello there.", "hi")
    refused = likeme("train", "restyle", "--guild", "g")
    assert refused.exit_code == 1
    for part in ("48 texts came through Discord", "`likeme import`", "`likeme permission"):
        assert part in refused.stderr

    teach(engine, "ana", ["from my diary", "mail me at ana@example.org"])
    material = trainable(store, "g")
    assert [text.text for text in material.texts["ana"]] == ["from my diary"]
    assert material.feedback == {"ana": []}

    assert "ticket 7" in likeme("permission", "--guild", "g", "--record", "ticket 7").stdout
    material = trainable(store, "g")
    assert (len(material.texts["ana"]), len(material.feedback["ana"])) == (49, 1)
    with pytest.raises(Declined):
        trainable(store, "other")
    likeme("permission", "--guild", "g", "--withdraw")
    assert not material.still_allowed(store)


def test_too_few_sentences_are_declined(engine):
    teach(engine, "ana", LOWER[:12])
    with pytest.raises(Declined, match="needs 50 English sentences"):
        lessons_of(engine, "g")


def test_pairs_hold_nothing_barred_held_out_or_private(engine, store, server):
    collect(store, server, "mira", [f"the walrus {text}" for text in LOWER])
    teach(engine, "mira", [f"i need to tell Zorblat about 48151 {s}" for s in LOWER], server)
    lessons = lessons_of(engine, server)

    assert not any("walrus" in pair.prompt + pair.target for pair in lessons.pairs)
    assert any(pair.target.startswith("I need to tell X1 about X2") for pair in lessons.pairs)
    assert not any("Zorblat" in pair.target or "48151" in pair.target for pair in lessons.pairs)
    assert not {one.target for one in lessons.held_out} & {new for _, new in lessons.rewordings}
    assert not any(is_held_out(text) for one in lessons.profiles.values() for text in one.texts)


def test_a_target_is_not_its_own_example(engine, store, server):
    material, meaning = trainable(store, server), MeaningModel(engine.settings)
    maker = LessonMaker(material, engine.settings, engine.profiles.encoder, meaning)
    first, second = maker.lessons(1, False).profiles["mira"].typical(2)
    for message, shown in ((first, second), (second, first)):
        prompt = maker._pair(Change("mira", message, "Source.", "Target.")).prompt
        assert prompt == f"{shorten_example(shown)} | similar: Source."


def test_feedback_is_learned_unless_it_changes_the_meaning(engine, store, server):
    Permissions(store).record(server, "ticket 7")
    for subject in SUBJECTS:
        draft = f"I will purchase the {subject}."
        prefer(store, server, "mira", draft, f"i'll get the {subject}")
        prefer(store, server, "jojo", draft, f"i won't get the {subject}")
    learned = {new for old, new in lessons_of(engine, server).rewordings if "purchase the" in old}
    assert len({f"I'll get the {subject}." for subject in SUBJECTS} & learned) > 10
    assert not {f"I won't get the {subject}." for subject in SUBJECTS} & learned


def test_a_telling_edit_counts_only_if_several_members_make_it():
    secret = [Change(name, "", "It's in the box.", "It's in the piano.") for name in "aabc"]
    stock = Change("a", "", "I'll purchase a piano.", "I'll buy a piano.")
    assert shareable([*secret[:3], stock]) == [stock]
    assert shareable(secret) == secret
    assert with_stand_ins(Change("a", "", "Ask him now.", "Ask Priya now.")) is None
