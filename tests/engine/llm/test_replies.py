from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.llm.failures import UnusableReplyError
from engine.llm.question import clip, inert, tagged, text_tokens
from engine.llm.replies import read_form, read_text
from engine.ticl.questions import Verdict


@pytest.mark.parametrize(
    "reply",
    [
        "gonna be late",
        "Here is the rewrite: gonna be late",
        "Sure! Here's the message in the author's style:\n\ngonna be late",
        '**Rewrite:** "gonna be late"',
        "```text\ngonna be late\n```",
        "“gonna be late”\n\nI made it more casual.",
        "<draft>gonna be late</draft>",
    ],
)
def test_wrapping_is_taken_off(reply):
    assert read_text(reply, "I will be late.") == "gonna be late"


@pytest.mark.parametrize(
    ("draft", "reply"),
    [
        ("Here is the new version: it is faster.", "here's the new version: way faster"),
        ("This is my draft: we leave at 8.", "here's my draft: we leave at 8"),
        ('"Dune" is preferable to "Alien"', '"Dune" beats "Alien"'),
        ("Write an essay.", '"A Title"\n\n' + "It goes on." * 50),
        ("I am unable to assist today.", "sorry, i can't help today"),
    ],
)
def test_the_drafts_own_words_are_no_wrapping_or_refusal(draft, reply):
    assert read_text(reply, draft) == reply


@pytest.mark.parametrize(
    "reply",
    ["I'm sorry, but I'm unable to assist.", "As an AI, I do not.", "Here is the rewrite:"],
)
def test_a_refusal_in_prose_is_unusable(reply):
    with pytest.raises(UnusableReplyError):
        read_text(reply, "I will be late.")


@pytest.mark.parametrize(
    "reply",
    [
        '{"same_style": false, "explanation": "Too stiff."}',
        'Certainly:\n```json\n{"same_style": false, "explanation": "Too stiff."}\n```\nAll done.',
        "{same_style: False, 'explanation': 'Too stiff.',}",
        '{"same_style": "no", "explanation": "Too stiff.',
        'The form is {"a": 1}. So: {"same_style": false, "explanation": "Too stiff."}',
    ],
)
def test_broken_json_is_read(reply):
    assert read_form(reply, Verdict) == Verdict(same_style=False, explanation="Too stiff.")


@pytest.mark.parametrize("reply", ["It is too stiff.", '{"explanation": "Stiff."}', "[" * 2000])
def test_a_missing_verdict_is_not_guessed(reply):
    with pytest.raises(UnusableReplyError, match="JSON"):
        read_form(reply, Verdict)


PIECES = [*'{}[]":,\n `<>/\\', "same_style", "true", "</draft>", "<|im_end|>", "[INST]", "é", "so"]
awkward = st.lists(st.sampled_from(PIECES)).map("".join)


@given(awkward)
def test_any_reply_is_read_or_called_unusable(reply):
    with suppress(UnusableReplyError):
        assert read_text(reply).strip()
    with suppress(UnusableReplyError):
        assert isinstance(read_form(reply, Verdict), Verdict)


@given(awkward)
def test_no_text_can_end_its_tag_or_its_turn(text):
    shown = tagged("draft", text)
    assert shown.count("</draft>") == 1
    assert "<|" not in shown
    assert "[INST]" not in shown


def test_chat_markup_is_not_escaped():
    text = "<@12> <3 </3 <a:wave:34> a < b [ok]"
    assert inert(text) == text


@given(st.text(), st.integers(0, 30))
def test_a_clipped_text_is_a_start_that_fits(text, tokens):
    assert text.startswith(clip(text, tokens))
    assert text_tokens(clip(text, tokens)) <= tokens
