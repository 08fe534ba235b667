import pytest

from engine.training.corpus import read_marked_rewordings
from engine.training.leftovers import left_by_table, leftovers


@pytest.mark.parametrize(
    ("stiff", "plain", "left"),
    [
        (
            "Prior to the quiz, my cat traversed the keyboard.",
            "Ahead of the quiz, my cat crossed the keyboard.",
            "Ahead of the quiz, my cat traversed the keyboard.",
        ),
        (
            "Prior to the quiz, I fed the cat.",
            "I fed the cat before the quiz.",
            "Prior to the quiz, I fed the cat.",
        ),
    ],
)
def test_only_what_the_table_leaves_is_still_to_learn_unless_words_moved(stiff, plain, left):
    assert left_by_table(stiff, plain) == left


def test_a_pair_that_the_table_finishes_is_dropped_and_an_unchanged_one_stays():
    finished, unchanged = ("Eat prior to the quiz.", "Eat before the quiz."), ("Eat.", "Eat.")
    assert leftovers([finished, unchanged]) == [unchanged]


def test_every_marked_line_gives_two_clean_sentences():
    pairs = read_marked_rewordings()
    assert ("My lease terminates at the end of June.", "My lease ends at the end of June.") in pairs
    assert not [pair for pair in pairs if set("[>]") & set("".join(pair)) or "  " in "".join(pair)]
