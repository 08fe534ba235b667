"""Whole requests, with the shipped adapter."""

import json
from datetime import UTC, datetime

import pytest

from engine.chat.export import export_files
from engine.errors import LikemeError
from engine.headline.check import TitleCheck
from engine.headline.choice import CUT, NOT_ENGLISH
from engine.headline.post import read_post
from engine.models import HEADLINE
from engine.rewrite.request import Request
from engine.store.feedback import Feedback, Preference
from tests.voices import LOWER, teach

POST = "Hi all! The printer on floor 2 jams whenever I print on card. Has anyone found a fix?"


def titles(engine, text=POST, member="ana", **options):
    made = engine.rewriter.restyle(Request("g", member, text, task="headline", **options))
    return [made.text, *made.alternatives], made


def test_three_checked_titles_follow_chat_and_then_a_picked_title(engine, store):
    teach(engine, "ana", LOWER)
    found, made = titles(engine)
    assert len(set(found)) == 3
    assert "printer" in found[0]
    assert all(title[0].islower() for title in found)
    assert not any(map(TitleCheck(read_post(POST)).fault, found))
    assert (made.examples, made.notices) == ((), ())
    assert set(titles(engine, attempt=1)[0]) - set(found)

    picked = {"draft": "a post", "shown": "x", "preferred": "Notes From The Last Game Night"}
    now = datetime.now(UTC)
    edit = Preference(kind="edit", method="rag", time=now, task="headline", **picked)
    Feedback(store).add("g", "ana", edit)
    found, made = titles(engine)
    assert "Printer" in found[0].split()[:3]
    assert all(word[0] == word[0].upper() for word in found[0].split())
    assert made.examples == (picked["preferred"],)
    assert Feedback(store).of("g", "ana") == []
    assert b"Last Game Night" in export_files(store, "g", "ana", 10**6)[0]

    store.erasure.forget("g", "ana")
    with pytest.raises(LikemeError, match="Nothing is known"):
        titles(engine)


def test_any_text_with_words_gets_a_title_that_fits(engine):
    teach(engine, "ana", ["one message"])
    for text in ("help", "x" * 300, "word " * 60, "这是一个很长的帖子" * 30, "Hi!", "42"):
        assert all(0 < len(title) <= 100 for title in titles(engine, text)[0]), text
    assert CUT in titles(engine, f"{POST} " * 60)[1].notices
    found, made = titles(engine, "Mañana tenemos la reunión del club en la biblioteca.")
    assert found[0] == "mañana tenemos la reunión del club en la biblioteca"
    assert NOT_ENGLISH in made.notices
    with pytest.raises(LikemeError, match="no words to make a title from"):
        titles(engine, "https://a.example 🎉")


def test_the_command_line_learns_from_imported_titles(likeme, tmp_path):
    rows = [{"member": "ana", "text": "We meet at the lake.", "title": "A DAY AT THE LAKE"}]
    asked = [{"member": "ana", "text": POST, "n": 1}, {"member": "nobody", "text": POST}]
    for name, lines in (("own.jsonl", rows), ("asked.jsonl", asked)):
        (tmp_path / name).write_text("\n".join(map(json.dumps, lines)))
    likeme("import", "own.jsonl", "--guild", "g", "--consented")

    found = likeme("headline", "--guild", "g", "--member", "ana", POST).stdout.splitlines()
    assert [title.isupper() for title in found] == [True] * 3
    batch = likeme("headline", "--guild", "g", "--batch", "asked.jsonl")
    first, second = map(json.loads, batch.stdout.splitlines())
    assert ([first["output"], *first["alternatives"]], first["n"]) == (found, 1)
    assert (second["output"], batch.exit_code) == (None, 1)


def test_the_adapter_is_small_enough_to_ship():
    assert HEADLINE.adapter.stat().st_size <= 5_000_000
