import pytest

from engine.headline.manner import in_sentence_case, manner_of_chat, manner_of_titles
from engine.headline.post import OPENING_WORDS, read_post
from tests.voices import LOWER


def test_a_post_loses_what_a_title_may_not_hold():
    post = read_post(
        "Hey everyone! <@123> **Patch [notes](https://a.example)** are up 🎉\n"
        "```\ncode\n```\n- `npm start` fails, ||the king dies|| mail a@b.example\nThanks!"
    )
    assert post.sentences == ("Patch notes are up.", "npm start fails, mail.")


@pytest.mark.parametrize("text", ["https://a.example/page", "||secret|| 🎉", "```\ncode\n```"])
def test_markup_alone_is_no_post(text):
    assert read_post(text).sentences == ()


def test_the_model_reads_the_start_and_the_last_question():
    post = read_post("The build broke again. " * 40 + "Why? Should I pin numpy? That is all.")
    assert post.opening.split()[OPENING_WORDS:] == "Should I pin numpy?".split()


@pytest.mark.parametrize(
    ("titles", "typed"),
    [
        (["Rules of the Game", "A Night in the Park"], "Selling an iPad with the Pencil in Leeds"),
        (["Rules Of The Game", "A Night In The Park"], "Selling An iPad With The Pencil In Leeds"),
        (["rules of the game", "a night out"], "selling an iPad with the pencil in Leeds"),
        (["Rules of the game!", "A night out!"], "Selling an iPad with the pencil in Leeds!"),
        (["RULES OF THE GAME", "A NIGHT OUT"], "SELLING AN IPAD WITH THE PENCIL IN LEEDS"),
    ],
)
def test_case_and_closing_mark_follow_the_members_titles(titles, typed):
    assert manner_of_titles(titles).typed("Selling an iPad with the pencil in Leeds") == typed


def test_chat_gives_the_case_but_no_full_stop():
    assert manner_of_chat(LOWER).typed("Can I run main.py?") == "can i run main.py"
    formal = manner_of_chat(["I shall see to the matter in the morning, if time allows it."])
    assert (formal.typed("Plans for Friday"), formal.words) == ("Plans for Friday", 8)


def test_a_title_is_learned_in_its_posts_spelling():
    post = read_post("Tickets for the NASA tour with Rose are gone.")
    assert in_sentence_case("No Nasa Tickets For Rose.", post) == "No NASA tickets for Rose"
