import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.rewrite.facts import numbers
from engine.style.habits import Habits, observe
from engine.style.habits.tally import Dice, Tally
from engine.text.occasion import occasion_of
from engine.text.protect import protect
from engine.text.sentences import split_sentences
from tests.voices import CHEERY, LOWER, messages


def habits_of(texts):
    return Habits(Tally().changed(observe(texts), ()))


def typed(texts, draft, draws=60, **options):
    habits, protected = habits_of(texts), protect(draft)
    sentences = split_sentences(protected.text)
    dice = (
        Dice(random.Random(seed), occasion_of(draft, draft), **options) for seed in range(draws)
    )
    return [protected.restore(habits.apply(sentences, one, one)) for one in dice]


def commonest(forms):
    return max(forms, key=forms.count)


def test_case_spellings_and_endings_follow_the_member():
    forms = typed(LOWER, "I don't know if you are going to come tomorrow.")
    assert commonest(forms) == "idk if u are gonna come tmrw"


def test_a_spelling_holds_inside_a_set_phrase():
    assert commonest(typed(LOWER, "Could you bring it?")).startswith("can u bring it")


def test_a_habit_is_used_at_its_rate():
    texts = messages("The {} is here.", "A {} is there.", "My {} is back.", "Your {} is done...")
    forms = typed(texts, "The bus leaves at noon.", draws=400)
    assert sum(form.endswith("...") for form in forms) / 400 == pytest.approx(0.25, abs=0.06)


def test_one_slip_is_no_habit():
    texts = [*messages("Can you see the {}?"), "can u see teh thing lol"]
    assert set(typed(texts, "Can you find the key?")) == {"Can you find the key?"}


def test_a_formal_member_writes_shorthand_out():
    texts = messages("I do not believe that you have seen the {} before today.")
    assert habits_of(texts).is_formal
    assert commonest(typed(texts, "i don't think u saw it")) == "I do not think you saw it."
    assert not habits_of(LOWER).is_formal


@pytest.mark.parametrize("texts", [LOWER, CHEERY])
def test_no_laugh_or_smile_on_condolences(texts):
    forms = typed(texts, "I am so sorry for your loss.", boldness=2)
    assert not any(mark in form for form in forms for mark in ("lol", ":", "😂", "!", "Oh"))


def test_faces_suit_the_mood():
    assert {":(" in form for form in typed(CHEERY, "My order is late again.")} == {True, False}
    assert not any(":)" in form for form in typed(CHEERY, "My order is late again."))
    assert any(":)" in form for form in typed(CHEERY, "Thanks for the map."))


def test_a_digit_stands_for_a_word_only_away_from_numbers():
    texts = messages("need 2 get the {} 4 you")
    assert commonest(typed(texts, "I need to fix it for you.")) == "i need 2 fix it 4 you"
    assert all(
        "to fix it for" in form for form in typed(texts, "I need to fix it for the 3 of us.")
    )


def test_no_stop_lands_inside_a_list():
    texts = messages("Ok... I saw the {}... but it was shut...")
    assert all("pens, ink, and paper" in form for form in typed(texts, "Buy pens, ink, and paper."))


def test_a_question_without_a_question_word_keeps_its_mark():
    assert all("?" in form for form in typed(LOWER, "You sold the car?"))
    assert "did u sell the car" in typed(LOWER, "Did you sell the car?")


def test_names_keep_their_capitals():
    assert commonest(typed(LOWER, "Priya met Will in Łódź.")).startswith("Priya met Will in Łódź")


def test_their_own_spelling_is_found_and_another_word_is_not_taken_for_one():
    texts = messages("i tink the {} is shut", "send sms about {}")
    assert commonest(typed(texts, "I think it seems fine.")) == "i tink it seems fine"


def test_their_own_sign_off_is_found_and_a_name_or_a_thing_is_not():
    texts = messages("saw the {} nia", "hide that {} sam", "put {} in the zxq")
    assert {form.split()[-1].rstrip(".") for form in typed(texts, "It is open.")} == {
        "open",
        "nia",
    }


def test_their_own_cry_opens_only_the_mood_that_they_use_it_in():
    texts = messages("aiyo the {} is broken", "saw the {}")
    assert "aiyo it is late" in typed(texts, "It is late.")
    assert not any("aiyo" in form for form in typed(texts, "It is here."))


def test_avoided_words_never_come_in():
    forms = typed(LOWER, "Can you come tomorrow?", avoid=frozenset({"lol", "u"}))
    assert commonest(forms) == "can you come tmrw"
    assert not any("lol" in form or " u " in form for form in forms)


def test_the_description_names_what_they_do():
    lines = habits_of(LOWER).describe()
    assert "Starts in lower case 100% of the time" in lines
    assert any("u for you" in line for line in lines)


WORDS = "I you are not to for it , . ? ! \n 12 3:30 $4.50 <@1> https://a.b/c `x` 😀 Sam going be"


@given(
    st.lists(st.sampled_from(WORDS.split(" ")), min_size=1, max_size=20)
    .map(" ".join)
    .filter(str.strip)
)
def test_habits_keep_spans_numbers_and_lines(draft):
    for form in typed(LOWER[:10] + CHEERY[:10], draft, draws=3):
        assert all(span in form for span in protect(draft).spans.values())
        assert numbers(form) == numbers(draft)
        assert form.count("\n") == draft.count("\n")


def test_semicolons_and_long_dashes_stay_only_for_those_who_use_them():
    draft = "It is late; go home—now."
    assert not any({";", "—"} & set(form) for form in typed(LOWER, draft))
    assert all("&gt; " in form for form in typed(LOWER, "They said &gt; go home."))
    assert all(";" in form for form in typed([*LOWER, "yes; maybe", "no; never"], draft))


@pytest.mark.parametrize(
    ("theirs", "draft", "clipped"),
    [
        ("You bringing the {}?", "Are you coming tonight?", "You coming tonight?"),
        ("Where you taking the {}?", "Why are you leaving?", "Why you leaving?"),
        ("Will check the {}.", "I will call later.", "Will call later."),
        ("I hope you like the {}.", "I hope that it works.", "I hope it works."),
        ("Looks like the {}.", "That sounds fine.", "Sounds fine."),
    ],
)
def test_small_words_are_left_out_only_by_those_who_leave_them_out(theirs, draft, clipped):
    assert commonest(typed(messages(theirs), draft)) == clipped
    assert clipped not in typed(messages("Are you sure? I will see the {}."), draft)


def test_a_clipped_question_keeps_the_mark_that_makes_it_one():
    texts = messages("you bringing the {}?", "can you see the {}", "did you find the {}")
    clipped = [f for f in typed(texts, "Are you coming tonight?") if f.startswith("you")]
    assert set(clipped) == {"you coming tonight?"}


def test_a_method_name_teaches_no_way_of_joining_sentences():
    forms = typed(messages("use .then on the {}"), "It broke. Try again.")
    assert not any(" ." in form for form in forms)


def test_someone_who_never_capitalises_never_gets_a_capital():
    forms = typed(LOWER[:40] + messages("the {} is here"), "Sorry. Are we late?", draws=400)
    assert all(form.islower() for form in forms)


def test_sentences_of_one_message_start_alike_unless_the_member_does_otherwise():
    forms = typed(messages("The {} is here", "the {} is gone"), "The bus left. The train came.")
    assert {form.count("The") for form in forms} == {0, 2}


@pytest.mark.parametrize(
    "own", [["I want an e cig now", "my old e bike broke"], messages("just press E near {}")]
)
def test_a_letter_that_stands_alone_is_not_always_a_spelling(own):
    texts = [*own, *messages("where is the {}")[:6]]
    assert not any(" e " in form for form in typed(texts, "I missed the train."))


def test_here_contracts_only_as_a_subject():
    forms = typed(messages("here's the {}"), "The point here is the cost. Here is the bill.")
    assert commonest(forms).startswith("the point here is the cost. here's")


def test_an_infinitive_does_not_contract():
    forms = typed(messages("I haven't seen the {}"), "You seem to have not read it. I have not.")
    assert commonest(forms).startswith("You seem to have not read it")


def test_thanks_for_help_with_a_trouble_gets_no_frown():
    forms = typed(CHEERY, "Thank you for finding the mistake.", boldness=2)
    assert not any(":(" in form for form in forms)


NO_COMMAS = messages("I went to look for the {} this morning. It was not there.")


@pytest.mark.parametrize(
    ("draft", "theirs"),
    [
        ("If it rains, we will stay in.", "If it rains we will stay in."),
        ("To be honest, nobody came.", "To be honest nobody came."),
        ("We can walk, or take the bus.", "We can walk or take the bus."),
        ("You were right, it was shut.", "You were right. It was shut."),
    ],
)
def test_someone_who_avoids_commas_gets_none_that_can_be_spared(draft, theirs):
    assert commonest(typed(NO_COMMAS, draft)) == theirs
    with_commas = messages("I looked for the {} all morning, but it was not there.")
    assert commonest(typed(with_commas, draft)) == draft


@pytest.mark.parametrize(
    "draft",
    [
        "We need pens, ink, and paper.",
        "Attack the argument, not the person.",
        "No, they went home.",
        "It is time to eat, Grandma.",
        "I think if it rains, we will stay in.",
    ],
)
def test_a_comma_that_carries_meaning_stays(draft):
    assert set(typed(NO_COMMAS, draft)) == {draft}


def test_a_reaction_opens_only_what_could_be_one():
    texts = messages("Lol the {} is gone", "Ohh. The {} is here", "Well, the {} is back")
    assert all(form.startswith("The") for form in typed(texts, "The show starts at 8."))
    assert any(
        form.startswith("Lol") for form in typed(texts, "I just put my phone in the fridge.")
    )


def test_no_filler_goes_before_an_opening_phrase_or_a_name():
    texts = messages("Btw the {} is gone")
    assert any(form.startswith("Btw") for form in typed(texts, "It is shut."))
    for draft in ("To be honest, it is shut.", "Killer Peach Fuzz is a drink."):
        assert not any(form.startswith("Btw") for form in typed(texts, draft))


@pytest.mark.parametrize(
    ("sign_off", "suited", "unsuited"),
    [
        ("LOL", "I just put my phone in the fridge.", "I will be back soon."),
        ("lol", "I have no idea what I am doing.", "The tickets cost 45 dollars."),
        ("lol", "I have no idea what I am doing.", "Happy birthday!"),
        (";)", "Maybe I will let you win next time.", "The guide is in the wiki if you need it."),
        (":(", "I missed the bus again.", "So funny, I cannot stop laughing."),
        ("lah", "I am going out to eat.", "The notes are on the desk."),
        ("lor", "I am going out to eat.", "Sorry for the late reply."),
    ],
)
def test_a_sign_off_stays_off_what_it_would_seem_to_mock(sign_off, suited, unsuited):
    texts = messages("saw the {} " + sign_off)
    assert any(sign_off in form for form in typed(texts, suited))
    assert not any(sign_off in form for form in typed(texts, unsuited))


@pytest.mark.parametrize(
    "draft", ["how late am i", "they sold it didnt they", "any tips", "is it ok, i just need one"]
)
def test_what_may_be_a_question_gets_no_mark_that_it_lacked(draft):
    texts = messages("The {} is here.", "I love the {}!", "Is the {} here?")
    assert all(form[-1].isalpha() for form in typed(texts, draft))


def test_the_drafts_own_dots_stay_a_pause():
    forms = typed(messages("It is here. The {} is back."), "The real question is... who paid.")
    assert set(forms) == {"The real question is... who paid."}


@pytest.mark.parametrize("theirs", ["saw the {}...", "saw the {}."])
def test_good_news_does_not_fall_flat(theirs):
    assert not any("." in form for form in typed(messages(theirs), "I passed!"))


def test_a_drafts_contraction_is_written_out_only_for_those_who_nearly_always_do():
    draft, mixed = "That's all I'm saying.", messages("I am by the {}", "I'm near the {}")
    assert all("I'm" in form for form in typed(mixed, draft))
    assert "I am" in commonest(typed(messages("I am by the {}"), draft))


def test_a_name_is_not_spliced_on_with_a_comma():
    texts = messages("saw the {}, it was shut")
    assert any(", it" in form for form in typed(texts, "We went again. It was shut."))
    assert not any("," in form for form in typed(texts, "We went again. Priya was out."))
