"""Taking a sentence out of its frame for the model, and putting the model's words back in."""

from dataclasses import replace

from engine.rewrite.placeholders import Masked, mask
from engine.text.canonical import standardise
from engine.text.english import looks_english
from engine.text.sentences import Sentence, split_ending


def model_input(sentence: Sentence) -> Masked | None:
    if not looks_english(sentence.body):
        return None
    masked = mask(standardise(replace(sentence, body=sentence.body.rstrip(",:;"))))
    if not masked.text.startswith("X1"):
        return masked
    # It may be moved, so it must not keep a capital that it got for standing first.
    first, *others = masked.originals
    own_case = sentence.body[0] if sentence.body[0].upper() == first[0] else first[0]
    return replace(masked, originals=(own_case + first[1:], *others))


def reworded(sentence: Sentence, written: str) -> str:
    """The model's words in the sentence's own frame: list marker, closing marks, emoji, spacing."""
    body, ending, emoji = split_ending(written)
    if emoji:  # the model moved it there from inside the sentence
        body = written.rstrip(".!?")
        ending = written.removeprefix(body)
    if "?" not in ending or sentence.is_question:
        # A question that became a statement keeps the model's full stop, for the check to see.
        ending = sentence.ending if ("?" in ending) == sentence.is_question else ending
    trailing = sentence.body[len(sentence.body.rstrip(",:;")) :]
    if sentence.body[0].islower() and not body.startswith(("I ", "I'")):
        body = body[:1].lower() + body[1:]
    return str(replace(sentence, body=body.rstrip(",:;") + trailing, ending=ending))
