import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.text.occasion import FIT_IF_CERTAIN, occasion_of


def fit(text):
    return occasion_of(text, text).fit


@pytest.mark.parametrize(
    ("flourish", "suited", "unsuited"),
    [
        ("laugh", "I just put my phone in the fridge.", "I was wondering if you could help me."),
        ("laugh", "I have no idea what I am doing.", "Thanks, I had no idea what I was doing."),
        ("smile", "Glad you like it, see you soon.", "The bot replies twice to every command."),
        ("frown", "I missed the bus again.", "The meeting is in room four."),
        ("!", "We won the final.", "I think the second option is better."),
        ("sign-off", "I owe you one.", "All members need to read the new guidelines."),
    ],
)
def test_a_flourish_suits_some_messages_and_not_others(flourish, suited, unsuited):
    assert fit(suited)[flourish] > 0
    assert fit(unsuited)[flourish] == 0


@given(st.text(max_size=300))
def test_any_text_has_a_fit_and_nothing_suits_a_death(text):
    assert all(0 <= factor <= FIT_IF_CERTAIN for factor in fit(text).values())
    assert not any(fit(f"Her father passed away. {text}").values())
