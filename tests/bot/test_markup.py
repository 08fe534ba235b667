from hypothesis import given
from hypothesis import strategies as st

from bot.markup import listing, plain, split

PIECES = st.sampled_from(["word", " ", "\n", ". ", "😀", "<@1234567890>", "x" * 150])


@given(st.lists(PIECES, max_size=150).map("".join))
def test_parts_fit_and_lose_nothing(text):
    parts = split(text, 100)
    assert all(part.strip() and len(part) <= 100 for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())


def test_a_cut_code_block_is_closed_and_reopened_with_its_indentation():
    text = "look\n```py\n" + "".join(f"    line_{n}()\n" for n in range(4)) + "```\ndone"
    assert split(text, 50) == [
        "look\n```py\n    line_0()\n    line_1()\n```",
        "```py\n    line_2()\n    line_3()\n```\ndone",
    ]


def test_plain_disarms_markdown_and_keeps_custom_emoji():
    assert plain("> ||a|| <@1>\n1. <:big_grin:2>") == r"\> \|\|a\|\| \<\@1\> 1\. <:big_grin:2>"


def test_a_listing_counts_what_does_not_fit():
    assert listing(["alpha", "beta", "gamma", "delta"], ", ", 24) == "alpha, beta, and 2 more"
