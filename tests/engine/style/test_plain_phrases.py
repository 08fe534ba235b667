import pytest

from engine.rewrite.facts import days, numbers
from engine.style.plain_phrases import SURE, TABLE, load_table, put_plainly, spelled_out


@pytest.mark.parametrize(
    ("stiff", "plain"),
    [
        ("Please be advised that the shop is shut.", "The shop is shut."),
        ("I'm unable to locate the key prior to 5.", "I can't find the key before 5."),
        ("I'm unable to attend Friday's raid.", "I can't make it to Friday's raid."),
        ("I'm unable to attend on Friday.", "I can't make it on Friday."),
        ("We need to purchase a tent.", "We need to buy a tent."),
        ("Alas, that's an excellent idea.", "Sadly, that's a great idea."),
        ("Alas, it's an enjoyable game.", "Sadly, it's a fun game."),
        ("We recommend purchasing an inexpensive tent.", "We recommend buying a cheap tent."),
        ("Plan A is amiss.", "Plan A is wrong."),
        ("We seldom dine at 7.", "We rarely dine at 7."),
        ("Might I trouble you for transportation?", "Could I get transportation?"),
        ("It's a considerably better plan.", "It's a much better plan."),
        ("Please discard it.", "Please throw it out."),
        ("We thank you for your patience.", "Thanks for being patient."),
        ("We thank you for it and will write.", "Thanks for it, and we will write."),
        ("It's a genuine pleasure to meet you.", "It's great to meet you."),
        ("It is a delight to meet you.", "It's great to meet you."),
        ("Sam, however, is late.", "Sam, though, is late."),
        ("It works; however, it's slow.", "It works, but it's slow."),
        ("Hi Dana, I hope this message finds you well.", "Hi Dana, hope you're doing well."),
        ("Please be aware that support for it ends soon.", "Support for it ends soon."),
        ("Alas, I'm late, as the bus broke down.", "Sadly, I'm late, since the bus broke down."),
        (
            "I apologize for it and have updated the list.",
            "Sorry for it, and I have updated the list.",
        ),
        ("Alas, it broke.", "Sadly, it broke."),
        (
            "Should you need a lift, do not hesitate to ask.",
            "If you need a lift, feel free to ask.",
        ),
    ],
)
def test_stock_phrases_are_put_plainly(stiff, plain):
    assert put_plainly(stiff, lambda _: False) == plain


@pytest.mark.parametrize(
    "sentence",
    [
        "I regret that decision.",
        "I believe that.",
        "We meet early to ensure a good seat.",
        "The purchase was a mistake.",
        "We have a lot to discuss.",
        "It never occurred to me.",
        "Please verify your address.",
        "He was a minor when he signed.",
        "Fold until just incorporated.",
        "You lose concentration on the spell.",
        "It's shut, as you know.",
        "I watched the Excellent Adventure.",
        "The purchase price was fair.",
        "Guests are prohibited from smoking.",
        "I can't go any further.",
        "The button doesn't respond.",
        "You'll be held responsible.",
        "I'm solely responsible.",
        "To whom should I write?",
        "I must have left it at home.",
        "I can't believe that it works.",
        "Thanks in advance.",
    ],
)
def test_the_same_words_in_another_role_stay(sentence):
    assert put_plainly(sentence, lambda _: False) == sentence


def test_a_phrase_that_the_member_uses_stays():
    plain = put_plainly("Perhaps it's approximately right.", lambda phrase: phrase == "perhaps")
    assert plain == "Perhaps it's about right."


def test_a_longer_phrase_is_not_half_replaced():
    drafts = ["I apologize most sincerely for it.", "I must inform you all that it works."]
    apology, news = (put_plainly(draft, lambda _: False) for draft in drafts)
    assert apology == "I'm really sorry for it."
    assert news.endswith("tell you all that it works.")


def test_every_sure_phrase_is_in_the_table():
    forms = {form for owner in load_table()[0].groups for form in owner.forms}
    assert set(SURE.read_text("utf-8").splitlines()) <= forms


def test_choices_stand_for_every_combination():
    assert sorted(spelled_out("I (most|) humbly (ask|beg); pray")) == [
        "I humbly ask",
        "I humbly beg",
        "I most humbly ask",
        "I most humbly beg",
        "pray",
    ]


def test_no_row_adds_or_loses_a_fact():
    rows = (row.partition(" =") for row in TABLE.read_text("utf-8").splitlines())
    assert [
        (form, plain)
        for formal, equals, plain in rows
        for form in spelled_out(formal)
        if equals and (numbers(form), days(form)) != (numbers(plain), days(plain))
    ] == []


@pytest.mark.parametrize(
    ("draft", "broken"),
    [
        ("Would you mind a slightly later start?", "a bit later start"),
        ("We begin once all participants have confirmed.", "part have"),
        ("Users are logged out unexpectedly.", "out out"),
        ("My dough has once again failed to rise.", "again didn't"),
        ("It was the most amusing clip.", "most funny"),
        ("I apologize for that, but would it be possible to move?", "I would it"),
        ("Ensure that the door remains locked.", "still"),
        ("The cause is unknown, but we're investigating.", "into."),
        ("Thank you for feeding the cat during my absence.", "I'm away"),
        ("I was attending a recital.", "going to"),
    ],
)
def test_no_row_is_applied_where_it_would_break_the_grammar(draft, broken):
    assert broken not in put_plainly(draft, lambda _: False)
