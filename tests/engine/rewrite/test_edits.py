import pytest

from engine.rewrite.edits import KnownEdits
from engine.rewrite.proposal import Wording
from engine.text.grammar import MODEL_SLIPS, SLIPS, breaks_grammar, mended

KNOWN = KnownEdits.learn(
    [("Please purchase a cake", "Buy a cake"), ("We should purchase milk", "We should buy milk")]
    * 3
)


@pytest.mark.parametrize(
    ("source", "written", "vetted"),
    [
        ("I'll purchase it.", "I'll buy it.", "I'll buy it."),
        (
            "Happy anniversary, I'll purchase it.",
            "Happy birthday, I'll buy it.",
            "Happy anniversary, I'll buy it.",
        ),
        ("I'll purchase it.", "I'll sell it.", "I'll purchase it."),
        ("Yes, that's fine.", "Yes, that's, fine.", "Yes, that's fine."),
        ("I like all of you.", "I like all you.", None),
        ("I think that it's very late.", "Think it's late.", "Think it's late."),
        ("Is there a vegan option?", "Is there a vegan?", None),
        ("I was charged twice.", "I charged twice.", None),
        ("The heating in our office is off.", "Our office's heating's off.", None),
    ],
)
def test_in_a_relaxed_sentence_slips_are_undone_or_refused(source, written, vetted):
    safe = [one.text for one in KNOWN.vet(source, Wording(written), stiff=False)]
    assert safe == ([vetted] if vetted else [])


def test_an_unfamiliar_edit_or_an_unsure_writer_makes_the_meaning_check_stricter():
    familiar, unfamiliar, unsure = (
        next(KNOWN.vet("I'll purchase it.", Wording(*beam)))
        for beam in [("I'll buy it.", -1), ("I'll just buy it.", -1), ("I'll buy it.", -5)]
    )
    assert unfamiliar.confidence < familiar.confidence == -1
    assert familiar.least_sameness < min(unfamiliar.least_sameness, unsure.least_sameness)


def test_a_stiff_sentence_prefers_its_own_word_to_an_unfamiliar_swap():
    beam = Wording("Applications may buy it.")
    swapped, undone = KNOWN.vet("Applicants may purchase it.", beam)
    assert undone.text == "Applicants may buy it."
    assert undone.confidence > swapped.confidence + 1


def test_a_familiar_swap_that_breaks_the_grammar_is_refused():
    known = KnownEdits.learn([("It arrived", "It came")] * 3)
    assert next(known.vet("The box arrived.", Wording("The box came."))).text == "The box came."
    assert not list(known.vet("I've just arrived.", Wording("I've just came.")))


def test_an_article_lost_between_two_kept_words_comes_back():
    assert mended("For the remainder of the day.", "The rest of day.") == "The rest of the day."


@pytest.mark.parametrize("slip", SLIPS | MODEL_SLIPS)
def test_a_slip_of_grammar_counts_only_if_the_draft_lacks_it(slip):
    assert breaks_grammar("It is fine.", f"{slip} now.")
    assert not breaks_grammar(f"{slip} today.", f"{slip} now.")


def test_a_relaxed_sentence_takes_only_familiar_edits():
    source, beam = "I'll purchase it.", Wording("I'll just buy it.", -1)
    assert next(KNOWN.vet(source, beam, stiff=True)).text == beam.text
    assert not list(KNOWN.vet(source, beam, stiff=False))
