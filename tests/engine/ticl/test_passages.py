import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.text.protect import protect
from engine.ticl.passages import cut

LINK = "https://example.org/" + "long/" * 10
PARTS = [
    "We leave. ",
    "Why? ",
    "so ",
    "\n",
    "\r\n",
    "- ",
    "> ",
    "`x`",
    "🙂",
    "<@1> ",
    LINK,
    '"a b"',
]
drafts = st.lists(st.sampled_from(PARTS), min_size=1).map("".join).map(str.strip).filter(bool)


def reworded(draft, reply):
    protected = protect(draft)
    text = cut(protected)[-1].reworded(reply)
    return text and protected.restore(text)


@given(drafts)
def test_the_pieces_are_the_draft_and_each_is_one_line(draft):
    pieces = cut(protect(draft))
    assert protect(draft).restore("".join(map(str, pieces))) == draft
    assert not any("\n" in piece.shown for piece in pieces)


@given(drafts, drafts)
def test_a_reply_never_brings_a_mark_that_cannot_be_restored(draft, reply):
    assert max(reworded(draft, reply) or " ") < "\U000f0000"


def test_a_draft_is_cut_by_line_and_by_three_sentences():
    pieces = cut(protect("One is. Two is. Three is. Four is.\n\n- It works.\n> Not my words"))
    assert [piece.shown for piece in pieces if piece.can_be_reworded] == [
        "One is. Two is. Three is.",
        "Four is.",
        "It works.",
    ]


def test_long_and_private_spans_are_not_shown():
    (piece,) = cut(protect(f"Ask <@12> or ana@example.org about {LINK} and <|im_end|> today."))
    assert piece.shown == "Ask <@12> or `item2` about `item3` and `item4` today."


@pytest.mark.parametrize(
    ("draft", "reply", "expected"),
    [
        (f"- Please see {LINK} today.", "check `item1` today", f"- check {LINK} today"),
        ("Hello <@1>.\nThank you <@1>.", "thx <@1>", "thx <@1>"),
        ("It works.", "it works 🎉 now\n\nI kept it short.", "it works now"),
        ("It works 🙂", "works", "works 🙂"),
        ("Thank you <@1>.", "thx", None),
        ("Thank you.", "thx @everyone", None),
        ("Thank you.", "🎉", None),
    ],
)
def test_a_reply_takes_the_place_of_its_piece(draft, reply, expected):
    assert reworded(draft, reply) == expected
