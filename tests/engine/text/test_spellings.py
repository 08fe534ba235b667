import pytest

from engine.text.english import looks_english
from engine.text.mood import mood_of
from engine.text.spellings import contract, expand_contractions, spell_out


@pytest.mark.parametrize(
    ("text", "contracted"),
    [
        ("I am sure that it is fine", "I'm sure that it's fine"),
        ("I will not go", "I won't go"),
        ("I know where it is", "I know where it is"),
        ("See how glad I am for you", "See how glad I am for you"),
        ("Show where it is on the map", "Show where it is on the map"),
        ("Guess where I am going", "Guess where I'm going"),
        ("Both of you are late", "Both of you are late"),
        ("Sam and I will go", "Sam and I will go"),
        ("I have a cat and I have been busy", "I have a cat and I've been busy"),
        ("The way I see it is simple", "The way I see it is simple"),
        ("Better than I would have.", "Better than I would have."),
        ("Everyone there is nice", "Everyone there is nice"),
        ("I hear there is cake", "I hear there's cake"),
        ("Let us know", "Let us know"),
    ],
)
def test_contractions_respect_grammar(text, contracted):
    assert contract(text) == contracted


@pytest.mark.parametrize("text", ["Don't you agree", "It's been fun", "its tail", "Let's"])
def test_what_cannot_be_written_out_stays(text):
    assert expand_contractions(text) == text


def test_shorthand_is_spelled_out_but_not_in_names_or_paths():
    assert spell_out("idk if u r free tmrw") == "I don't know if you are free tomorrow"
    for text in ("ask u/someone", "the U.S. team", "plan B needs 2 more", "an ATM nearby"):
        assert spell_out(text) == text


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("Łódź is lovely in spring", True),
        ("Thanks, Priyanka", True),
        ("No puedo ir a la fiesta esta noche", False),
        ("Ich bin morgen also nicht da", False),
        ("Je ne peux pas venir ce soir", False),
        ("привет, как дела", False),
        ("你好，明天见", False),
    ],
)
def test_which_language(text, english):
    assert looks_english(text) is english


@pytest.mark.parametrize(
    ("text", "mood"),
    [
        ("Thank you for coming to the funeral.", "solemn"),
        ("Great, it crashed.", "sober"),
        ("Don't worry, it is fine.", "sober"),
        ("The server is so slow.", "unhappy"),
        ("I can't wait for Friday.", "cheerful"),
        ("Thanks, but the deadline is at noon.", "sober"),
        ("Congratulations, that is great.", "warm"),
        ("Could you send the file?", "polite"),
        ("The bus leaves at noon.", "neutral"),
    ],
)
def test_the_graver_mood_wins(text, mood):
    assert mood_of(text) == mood
