import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.style.features import KINDS, style_features


def test_a_whole_message():
    assert style_features("Hmm, i dont understand") == {
        "length:5",
        "first:Hmm", "habit:opens title", "noise:hmm", "habit:hum",
        "habit:doubled last letter", "cased:Hmm",
        "mark:,", "spacing:_, ", "habit:spacing _mark ", "next:, lower",
        "word:i", "habit:pronoun i", "word:dont", "habit:no apostrophe",
        "shape:lower long", "last:lower", "habit:closes bare",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("text", "feature", "without"),
    [
        ("it’s late", "habit:curly apostrophe", "it's late"),
        ("it's late", "habit:contraction", "Sam's late"),
        ("it is late", "habit:uncontracted", "keep it. is that ok"),
        ("why ?", "habit:spacing  mark ", "why?"),
        ("yes,no", "habit:spacing _mark_", "yes, no"),
        ("well..ok", "mark:..", "well...ok"),
        ("no!!!!!!!!", "mark:!!!!", "no!!!"),
        ("sooooo good", "habit:stretched", "so good"),
        ("see you l8r", "habit:digit in word", "see you at 8pm"),
        ("fine :-)", "habit:nose", "fine :)"),
        ("fine:D", "face::D", "note:Do it"),
        ("ok 👍🏽", "face:👍🏽", "ok 👍"),
        ("ok <:pog:123>", "habit:shortcode", "at 10:30:15"),
        ("Tomolo then", "spelling:tomolo", "ask Tomolo then"),
        ("done.  Next", "habit:double space", "done. Next"),
        ("ok then :D", "habit:no capitals", "Ok then :D"),
    ],
)
def test_a_habit_is_seen_only_where_it_occurs(text, feature, without):
    assert feature in style_features(text)
    assert feature not in style_features(without)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("see https://a.example/X?y=1", "see https://b.example"),
        ("ask <@123> or @sam", "ask <@!98765> or @Priya"),
        ("run `ls -la; echo DONE!` now", "run ```\nmake\n``` now"),
        ("off to Lisbon at 10:30", "off to Madrid at 7"),
    ],
)
def test_content_counts_only_as_shape(one, other):
    assert style_features(one) == style_features(other)


@given(st.text() | st.text(" \n.,?!:;()-_'’`<>@#/aIx3😂"))
def test_any_text_yields_features_of_known_kinds(text):
    kinds = {feature.partition(":")[0] for feature in style_features(text)}
    assert "length" in kinds
    assert kinds <= set(KINDS)
