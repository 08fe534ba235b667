import numpy as np
import pytest

from engine.app import Engine
from engine.errors import LikemeError
from engine.store import FILES, NewText, Origin
from engine.style.profiles import Profiles, TooFewTexts
from engine.style.retrievers import Retriever
from tests.voices import CHEERY, LOWER, teach

SMALL_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def add(engine, texts, first_id=1):
    rows = [NewText("m", text, Origin.OWN, str(n)) for n, text in enumerate(texts, first_id)]
    engine.store.texts.add("g", rows, FILES)


def test_the_mean_is_the_mean_of_the_members_vectors(engine):
    teach(engine, "m", LOWER)
    expected = engine.profiles.encoder.encode(LOWER).mean(axis=0)
    assert engine.profiles.get("g", "m").mean @ expected / np.linalg.norm(expected) > 0.999


def test_a_profile_follows_texts_as_they_come_and_go(engine):
    teach(engine, "m", LOWER)
    before = engine.profiles.get("g", "m")
    add(engine, CHEERY)
    assert engine.profiles.get("g", "m").count == len(LOWER) + len(CHEERY)

    engine.store.texts.delete("g", [str(n) for n in range(1, len(CHEERY) + 1)])
    after = engine.profiles.get("g", "m")
    assert np.allclose(after.mean, before.mean)
    assert after.habits.describe() == before.habits.describe()
    assert after.habits.tally["closing"] == before.habits.tally["closing"]


def test_an_updated_profile_equals_one_built_afresh(engine):
    teach(engine, "m", LOWER)
    engine.profiles.get("g", "m")
    add(engine, [CHEERY[0], "mail me at ana@example.org"])
    updated = engine.profiles.get("g", "m")
    afresh = Profiles(engine.store, engine.profiles.encoder).get("g", "m")
    assert (updated.texts, updated.most_typical) == (afresh.texts, afresh.most_typical)
    assert np.array_equal(updated.mean, afresh.mean)


def test_older_texts_are_found_behind_a_flood_of_copies(engine):
    teach(engine, "m", LOWER)
    add(engine, [f"FREE STUFF!!! {n}" for n in range(3000)])
    assert engine.profiles.get("g", "m").count == len(LOWER) + 1


def test_fifty_copies_count_once(engine):
    teach(engine, "m", LOWER[:6])
    add(engine, [f"FREE STUFF!!! {n}" for n in range(50)])
    profile = engine.profiles.get("g", "m")
    assert profile.count == 7
    assert profile.typical(1)[0] in LOWER


def test_too_little_is_known(engine):
    with pytest.raises(LikemeError, match="likeme import"):
        engine.profiles.get("g", "m")
    teach(engine, "m", LOWER[:4])
    with pytest.raises(TooFewTexts, match="there are 4"):
        engine.profiles.get("g", "m")


def test_servers_are_separate_and_forgetting_counts_at_once(engine):
    teach(engine, "m", LOWER)
    teach(engine, "m", CHEERY, guild="other")
    assert set(engine.profiles.get("g", "m").texts) == set(LOWER)
    engine.store.erasure.forget("g", "m")
    with pytest.raises(LikemeError, match="Nothing is known"):
        engine.profiles.get("g", "m")
    assert set(engine.profiles.get("other", "m").texts) == set(CHEERY)


def test_contact_details_never_reach_a_profile(engine):
    teach(engine, "m", [*LOWER, "mail me at ana@example.org"])
    assert not any("example.org" in text for text in engine.profiles.get("g", "m").texts)


def test_held_out_texts_are_passed_over(engine):
    teach(engine, "m", LOWER)
    newest = engine.store.texts.recent("g", "m", 1)[0]
    profile = Profiles(engine.store, engine.profiles.encoder, {newest.id}).get("g", "m")
    assert set(profile.texts) == set(LOWER) - {newest.text}


def test_another_encoder_embeds_again(engine, settings):
    teach(engine, "m", LOWER)
    engine.profiles.embed("g", "m")
    other = Engine(settings.model_copy(update={"style_model": SMALL_MODEL}))
    assert other.profiles.get("g", "m").mean.shape == (384,)
    assert len(other.store.vectors.load("g", "m", other.profiles.encoder.version)) == len(LOWER)
    assert other.store.vectors.load("g", "m", engine.profiles.encoder.version) == {}
    other.close()


@pytest.mark.parametrize(
    ("name", "draft", "found"),
    [
        ("bm25", "Where is my kettle?", "THE KETTLE BOILED OVER!"),
        ("semantic", "I made some tea with hot water.", "THE KETTLE BOILED OVER!"),
    ],
)
def test_retrievers_that_follow_the_draft(engine, settings, name, draft, found):
    teach(engine, "m", [*LOWER, found, "🎉"])
    chosen = settings.model_copy(update={"retriever": name, "semantic_model": SMALL_MODEL})
    profile = engine.profiles.get("g", "m")
    assert Retriever(chosen).examples(profile, draft) == [found]
    assert len(Retriever(chosen).examples(profile, "???")) == 1


def test_retrievers_that_do_not(engine, settings):
    teach(engine, "m", [*LOWER, "THE KETTLE BOILED OVER!"])
    profile = engine.profiles.get("g", "m")

    def examples(name, draft="Where is my kettle?"):
        chosen = settings.model_copy(update={"retriever": name, "examples": 3})
        return Retriever(chosen).examples(profile, draft)

    closeness = engine.profiles.encoder.encode(profile.texts) @ profile.mean
    chosen = [closeness[profile.texts.index(text)] for text in examples("style")]
    assert chosen == pytest.approx(sorted(closeness)[::-1][:3], abs=0.005)
    assert examples("random") != examples("random", "Another draft")
    assert examples("none") == []
