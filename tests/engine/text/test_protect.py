import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.text.protect import protect
from engine.text.sentences import split_sentences

PIECES = [*"aB .!?\n\t*_`|<>@#:)\"'😀\U000f0001", "https://a.b/c", "```", "- ", "Dr.", "\r\n"]
texts = st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=40).map("".join))


@pytest.mark.parametrize(
    "span",
    [
        "👩‍👩‍👧",
        "🇵🇱",
        "1️⃣",
        "👍🏽",
        ":-)",
        "<:pog:123456789012345678>",
        ":thinking:",
        "<@!123>",
        "<t:1700000000:R>",
        "</style show:123>",
        "@everyone",
        "#general-chat",
        "https://example.org/a_(b)?c=d&e",
        "[the docs](https://example.org/a_(b))",
        "ana@example.org",
        "`do not(x)`",
        "```py\nif you:\n    pass\n```",
        "||You are. The one||",
        "**do not**",
        '"You are here"',
        "¯\\_(ツ)_/¯",
    ],
)
def test_a_span_is_taken_out_whole(span):
    assert list(protect(f"Look at {span} now.").spans.values()) == [span]


@pytest.mark.parametrize("text", ["At 8:30 (or 9:00).", "It's Sam's, isn't it?", "2 * 3 * 4 > 5"])
def test_ordinary_text_is_left_in(text):
    assert protect(text).text == text


@given(texts)
def test_restoring_gives_the_text_back(text):
    protected = protect(text)
    assert protected.restore(protected.text) == text


@given(texts.filter(str.strip))
def test_sentences_join_to_the_text(text):
    protected = protect(text).text
    assert "".join(map(str, split_sentences(protected))) == protected


@pytest.mark.parametrize(
    ("text", "bodies"),
    [
        ("Ask Dr. Lee, e.g. today. Thanks!", ["Ask Dr. Lee, e.g. today", "Thanks"]),
        ("It is at 6 p.m. Please come.", ["It is at 6 p.m.", "Please come"]),
        ("It is at 6 p.m. Friday.", ["It is at 6 p.m. Friday"]),
        ("So do I. it costs 3.50", ["So do I", "it costs 3.50"]),
        ("Bring:\n1. a pen\n- some ink", ["Bring:", "a pen", "some ink"]),
        ("We won! 🎉 See you", ["We won", "See you"]),
    ],
)
def test_where_sentences_end(text, bodies):
    assert [sentence.body for sentence in split_sentences(protect(text).text)] == bodies


def test_a_rewording_shares_the_drafts_marks_and_a_new_link_does_not():
    draft = protect("Ask <@1> and <@2>.")
    assert draft.restore(draft.protect_rewording("ask <@2>, <@1>")) == "ask <@2>, <@1>"
    assert draft.protect_rewording("<@3>") not in draft.text


@pytest.mark.parametrize("mark", ["> ", "&gt; "])
def test_a_quoted_line_is_not_the_members_to_reword(mark):
    quoted = f"{mark}I am opposed to it."
    assert list(protect(f"{quoted}\nI am not.").spans.values()) == [quoted]
