"""The four published measures of a title, and ROUGE. TextBlob's tagger needs no download."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from textblob.en import polarity, tag

from engine.text.english import is_common

# The method counts spaCy's coarse tags, and this tagger gives the Penn Treebank's.
COARSE = {
    fine: coarse
    for coarse, fines in {
        "ADJ": "JJ JJR JJS",
        "ADP": "IN RP",
        "ADV": "RB RBR RBS WRB",
        "AUX": "MD",
        "CCONJ": "CC",
        "DET": "DT PDT WDT",
        "INTJ": "UH",
        "NOUN": "NN NNS",
        "NUM": "CD",
        "PART": "TO POS",
        "PRON": "PRP PRP$ WP WP$ EX",
        "PROPN": "NNP NNPS",
        "VERB": "VB VBD VBG VBN VBP VBZ",
    }.items()
    for fine in fines.split()
}


def parts_of_speech(title: str) -> Counter[str]:
    """Without punctuation. In title case the tagger would take every word for a name."""
    plain = " ".join(
        word.lower() if is_common(word.lower().strip("\"'“‘’”,.:?!")) else word
        for word in title.split()
    )
    return Counter(COARSE[fine] for _, fine in tag(plain) if fine in COARSE) if plain else Counter()


def pos_match(ours: Counter[str], theirs: Counter[str]) -> float:
    return (ours & theirs).total() / max(min(ours.total(), theirs.total()), 1)


def word_diversity(title: str) -> float:
    words = title.lower().split()
    return len(set(words)) / max(len(words), 1)


def title_metrics(titles: Sequence[str], real: Sequence[str]) -> dict[str, np.ndarray]:
    scorer, rows = RougeScorer(["rouge1", "rougeL"]), []
    for title, reference in zip(titles, real, strict=True):
        ours, theirs = parts_of_speech(title), parts_of_speech(reference)
        rouge = scorer.score(reference, title)
        rows.append(
            {
                "rouge_1": rouge["rouge1"].fmeasure,
                "rouge_l": rouge["rougeL"].fmeasure,
                "adjectives": ours["ADJ"],
                "adjective_gap": ours["ADJ"] - theirs["ADJ"],
                "pos_match": pos_match(ours, theirs),
                "word_diversity": word_diversity(title),
                "sentiment_difference": polarity(title) - polarity(reference),
            }
        )
    return {name: np.array([row[name] for row in rows], float) for name in rows[0]}
