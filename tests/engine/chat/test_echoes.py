import pytest

from engine.chat.echoes import resembles

REWRITE = "hey all, can't make it tonight. gonna try again on friday if the server is back up"


@pytest.mark.parametrize(
    ("message", "is_echo"),
    [
        ("Hey all, can't make it tonight!", True),
        ("gonna try again on saturday if the server is back up lol", True),
        ("the server", False),
        ("is it back up on the friday server", False),
        ("if the server is back up then we should all finally go and finish that raid", False),
    ],
)
def test_an_echo_is_mostly_a_rewrites_words_in_order(message, is_echo):
    assert resembles(message, ["something else", REWRITE]) is is_echo
