import pytest

from engine.evaluation.meaning_check import verdicts
from engine.rewrite.check import copies_history, has_stray_word
from engine.rewrite.facts import changed_fact
from engine.rewrite.meaning import MeaningModel
from engine.style.plain_phrases import load_table
from engine.text.protect import protect
from tests.voices import LOWER, teach


def fault(draft, candidate):
    protected = protect(draft)
    return changed_fact(protected.text, protected.protect_rewording(candidate))


@pytest.mark.parametrize(
    ("draft", "candidate", "expected"),
    [
        ("We need 3 healers and 2 tanks.", "need 2 healers and 3 tanks", "a number"),
        ("It costs $1,200.", "its $1,250", "a number"),
        ("Bring snacks.", "bring 2 snacks", "a number"),
        ("See you on Friday.", "see u monday", "a day"),
        ("I will call tomorrow.", "ill call", "a day"),
        ("Ask Priya about it.", "ask her about it", "a name"),
        ("Ask her about it.", "Ask Priya about it", "a name"),
        ("Tell <@1> to ask <@2>.", "tell <@2> to ask <@1>", "a link, mention or quotation"),
        ("Read this.", "read https://example.org", "a link, mention or quotation"),
        ("I will not be there.", "ill be there", "a negation"),
        ("It is working.", "it isnt working", "a negation"),
        ("Is the shop open?", "the shop is open", "a question"),
        ("Read the rules.", "read the rules idiot", "an insult"),
        ("I am unable to attend on Friday.", "cant make it fri", None),
        ("Do not hesitate to ask.", "just ask", None),
        ("We need three more, at 7:00.", "need 3 more at 7", None),
        ("Are you coming tomorrow?", "r u coming tmrw", None),
        ("Thus far it works.", "works so far", None),
    ],
)
def test_facts(draft, candidate, expected):
    assert fault(draft, candidate) == expected


def test_a_copied_run_is_caught_unless_the_draft_has_it_or_it_is_stock(engine):
    secret, stock = "the spare key is under the mat", "let me know if you need"
    teach(engine, "m", [*LOWER, f"btw {secret}", f"{stock} it"])
    profile = engine.profiles.get("g", "m")
    assert copies_history("Where is it?", secret.title(), profile)
    assert not copies_history(secret, secret, profile)
    assert not copies_history("Just ask.", stock, profile)


def test_a_word_from_the_examples_or_a_garbled_one_is_stray(engine):
    teach(engine, "m", LOWER)
    profile, examples = engine.profiles.get("g", "m"), ["the garage code"]
    assert has_stray_word("I forgot the code.", "Forgot the garage code.", examples, profile)
    assert has_stray_word("I like it.", "I like itsel.", examples, profile)
    assert not has_stray_word("I have forgotten the code.", "Forgot the code.", examples, profile)


def test_no_word_that_the_table_writes_is_stray(engine):
    teach(engine, "m", LOWER)
    profile, (_, plain) = engine.profiles.get("g", "m"), load_table()
    rows = {text: owner.forms[0] for owner, text in plain.items() if text.islower()}
    assert not [text for text, formal in rows.items() if has_stray_word(formal, text, [], profile)]


def test_the_meaning_check_on_candidates_that_it_was_not_built_on(settings):
    right = verdicts(MeaningModel(settings))
    # int8 rounding differs between processors, which can turn a verdict or two.
    assert sum(right["all the wrong ones"]) >= 93
    assert sum(right["reworded"]) >= 85
