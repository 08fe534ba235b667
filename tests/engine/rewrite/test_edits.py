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
    safe = KNOWN.vet(source, Wording(written), stiff=False)
    assert (safe and safe.text) == vetted


def test_an_unfamiliar_edit_or_an_unsure_writer_makes_the_meaning_check_stricter():
    familiar, unfamiliar, unsure = (
        KNOWN.vet("I'll purchase it.", Wording(*beam))
        for beam in [("I'll buy it.", -1), ("I'll just buy it.", -1), ("I'll buy it.", -5)]
    )
    assert unfamiliar.confidence < familiar.confidence <= -1
    assert familiar.least_sameness < min(unfamiliar.least_sameness, unsure.least_sameness)


def test_a_stiff_sentence_keeps_its_own_word_over_an_unfamiliar_swap():
    beam = Wording("Applications may buy it.")
    assert KNOWN.vet("Applicants may purchase it.", beam).text == "Applicants may buy it."


def test_a_familiar_swap_that_breaks_the_grammar_is_refused():
    known = KnownEdits.learn([("It arrived", "It came")] * 3)
    assert known.vet("The box arrived.", Wording("The box came.")).text == "The box came."
    assert known.vet("I've just arrived.", Wording("I've just came.")) is None


def test_an_article_lost_between_two_kept_words_comes_back():
    assert mended("For the remainder of the day.", "The rest of day.") == "The rest of the day."
    assert mended("My cousin is coming.", "Cousin's coming.") == "My cousin's coming."


@pytest.mark.parametrize("slip", SLIPS | MODEL_SLIPS)
def test_a_slip_of_grammar_counts_only_if_the_draft_lacks_it(slip):
    assert breaks_grammar("It is fine.", f"{slip} now.")
    assert not breaks_grammar(f"{slip} today.", f"{slip} now.")


def test_a_relaxed_sentence_takes_only_familiar_edits():
    source, beam = "I'll purchase it.", Wording("I'll just buy it.", -1)
    assert KNOWN.vet(source, beam, stiff=True).text == beam.text
    assert KNOWN.vet(source, beam, stiff=False) is None


def test_a_favour_does_not_become_an_order():
    source = "I'd be obliged if you could read it."
    assert KNOWN.vet(source, Wording("Read it.")) is None
    assert KNOWN.vet("Please read it.", Wording("Read it.")) is None
    assert KNOWN.vet(source, Wording("Please read it.")).text == "Please read it."


def test_a_noun_does_not_lose_its_article_to_an_adverb():
    assert KNOWN.vet("It's entirely an appeal.", Wording("It's totally appeal.")) is None


def test_a_new_word_after_a_comma_gets_no_capital():
    assert (
        mended("If so, congratulations, Sam.", "If so, Congrats, Sam.") == "If so, congrats, Sam."
    )


def test_a_stressed_word_keeps_its_capitals():
    assert mended("I shall ask YOU.", "I'll ask you.") == "I'll ask YOU."


def test_a_rare_sense_of_a_word_is_not_familiar():
    usual, rare = ("It was prepared", "It was ready"), ("It was prepared", "It was cooked")
    known = KnownEdits.learn([usual] * 100 + [rare] * 3)
    assert known.vet("You're prepared.", Wording("You're cooked.")).text == "You're prepared."
    assert known.vet("You're prepared.", Wording("You're ready.")).text == "You're ready."


def test_an_odd_pair_of_words_ranks_lower_and_faces_a_stricter_check():
    source = "I'd love your help regarding the lens."
    known = KnownEdits.learn([("Regarding it", "About it"), ("Regarding it", "With it")] * 3)
    odd, usual = (
        known.vet(source, Wording(source.replace("regarding", w))) for w in ("about", "with")
    )
    assert odd.confidence < usual.confidence
    assert odd.least_sameness > usual.least_sameness


@pytest.mark.parametrize(
    ("written", "confidence", "sure"),
    [
        ("I'm tired, so I'll engage later.", -0.3, True),
        ("I'm tired, so I'll engage later.", -2.0, False),
        ("I'm hungry, so I'll engage later.", -0.3, False),
        ("I'm fatigued, so I'll join later.", -0.3, False),
    ],
)
def test_a_change_is_sure_only_if_confident_attested_and_of_an_always_formal_word(
    written, confidence, sure
):
    pairs = [("So fatigued", "So tired"), ("We engage", "We join"), ("We engage", "We engage")]
    source, beam = "I'm fatigued, so I'll engage later.", Wording(written, confidence)
    assert KnownEdits.learn(pairs * 20).is_sure(source, beam) == sure
