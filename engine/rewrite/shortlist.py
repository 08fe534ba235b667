"""The tokens that Flan-T5 may write. Scoring all 32,000 would take a third of each step."""

from collections import Counter
from collections.abc import Iterable

from tokenizers import Tokenizer

from engine.text.english import WORD, word_ranks

WORDS = 2500
CAPITALISED_WORDS = 1200
LEAST_TIMES_TAUGHT = 2
ALWAYS = [
    ", . ! ? : ; - ' ( ) a, a. a! a? a: a; a-a a's a' (a) a). X1 X2 X3 X4",
    *(f"{digit} {digit}. {digit}, {digit}? X{digit}. X{digit}, X{digit}?" for digit in range(21)),
]


def taught_words(rewordings: Iterable[tuple[str, str]]) -> list[str]:
    """Those that rewordings bring in. The word list, which counts technical chat, lacks many."""
    brought = Counter(
        word
        for source, target in rewordings
        for word in {*WORD.findall(target)} - {*WORD.findall(source)}
    )
    return [word for word, count in brought.items() if count >= LEAST_TIMES_TAUGHT]


def shortlist_ids(tokenizer: Tokenizer, taught: Iterable[str] = ()) -> list[int]:
    """Common words, those `taught` and punctuation, whatever the draft."""
    common = list(word_ranks())[:WORDS]
    texts = [*ALWAYS, *taught, *common, *(word.capitalize() for word in common[:CAPITALISED_WORDS])]
    return sorted({token for encoding in tokenizer.encode_batch(texts) for token in encoding.ids})


def vocabulary_map(tokenizer: Tokenizer, taught: Iterable[str] = ()) -> str:
    """CTranslate2's form: the shortlist, and for each prompt token itself in either case."""
    tokens = {number: token for token, number in tokenizer.get_vocab().items()}
    lines = ["\t" + " ".join(tokens[number] for number in shortlist_ids(tokenizer, taught))]
    for token in sorted(tokens.values()):
        allowed = {token}
        if token.startswith("▁") and token[1:].isalpha():
            for word in (token[1:].lower(), token[1:].capitalize()):
                allowed.update(tokens[number] for number in tokenizer.encode(word).ids)
        lines.append(f"{token}\t{' '.join(sorted(allowed))}")
    return "\n".join(lines) + "\n"
