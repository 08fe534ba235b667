from hypothesis import example, given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from engine.models import WORDING, prepare
from engine.rewrite.placeholders import mask
from engine.settings import Settings

TOKENIZER = Tokenizer.from_file(str(prepare(WORDING, Settings().cache) / "tokenizer.json"))
PIECES = [
    "Łódź",
    "你好",
    "{a}",
    "~",
    "naïve",
    "X1",
    "</s>",
    "<extra_id_0>",
    "it's",
    "3:30",
    "(a)",
    "a,",
]
sentences = st.lists(st.sampled_from(PIECES) | st.text(min_size=1), min_size=1).map(" ".join)


@given(sentences)
@example("𝟎 and ٣")
def test_the_tokenizer_knows_all_of_a_masked_sentence(sentence):
    masked = mask(sentence)
    assert masked.unmask(masked.text) == sentence
    ids = TOKENIZER.encode(masked.text, add_special_tokens=False).ids
    assert TOKENIZER.decode(ids).replace(" ", "") == masked.text.replace(" ", "")


def test_a_lost_or_moved_stand_in_is_refused():
    masked = mask("Send v1.2 to Zoë.")
    assert masked.text == "Send X1 to X2."
    assert masked.unmask("Send X1.") is None
    assert masked.unmask("Send X2 X1.") is None
