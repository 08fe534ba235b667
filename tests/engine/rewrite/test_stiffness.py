import pytest

from engine.rewrite.stiffness import stiffness_of


@pytest.mark.parametrize(
    ("sentence", "stiffness"),
    [
        ("Kindly furnish the requisite documents at your earliest convenience.", "stiff"),
        ("We'll endeavour to reply, although we cannot accommodate everyone.", "stiff"),
        ("That last assist was so good, I can't stop watching it.", "casual"),
        ("We should get pizza after the game.", "casual"),
    ],
)
def test_a_sentence_is_known_by_its_words(sentence, stiffness):
    assert stiffness_of([sentence], sentence) == [stiffness]


def test_the_rest_of_the_draft_counts():
    sentence = "The funds are sufficient."
    chat = ["Wow, ok.", "That's so cool.", "I can't wait, let's get pizza."]
    assert stiffness_of([sentence], sentence) == ["stiff"]
    assert stiffness_of([sentence, *chat], f"i guess!! {sentence}")[0] == "casual"
