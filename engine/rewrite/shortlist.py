"""The tokens that Flan-T5 may write. Scoring all 32,000 would take a third of each step."""

from tokenizers import Tokenizer

from engine.text.english import word_ranks

WORDS = 2500
CAPITALISED_WORDS = 1200
ALWAYS = [
    ", . ! ? : ; - ' ( ) a, a. a! a? a: a; a-a a's a' (a) a). X1 X2 X3 X4",
    *(f"{digit} {digit}. {digit}, {digit}? X{digit}. X{digit}, X{digit}?" for digit in range(21)),
]


def shortlist_ids(tokenizer: Tokenizer) -> list[int]:
    """Common words and punctuation, whatever the draft."""
    common = list(word_ranks())[:WORDS]
    texts = [*ALWAYS, *common, *(word.capitalize() for word in common[:CAPITALISED_WORDS])]
    return sorted({token for encoding in tokenizer.encode_batch(texts) for token in encoding.ids})


def vocabulary_map(tokenizer: Tokenizer) -> str:
    """CTranslate2's form: the shortlist, and for each prompt token itself in either case."""
    tokens = {number: token for token, number in tokenizer.get_vocab().items()}
    lines = ["\t" + " ".join(tokens[number] for number in shortlist_ids(tokenizer))]
    for token in sorted(tokens.values()):
        allowed = {token}
        if token.startswith("▁") and token[1:].isalpha():
            for word in (token[1:].lower(), token[1:].capitalize()):
                allowed.update(tokens[number] for number in tokenizer.encode(word).ids)
        lines.append(f"{token}\t{' '.join(sorted(allowed))}")
    return "\n".join(lines) + "\n"
