"""Measures of a rewrite. None uses a model that chose it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline

from engine.rewrite.facts import days, numbers
from engine.style.encoder import Encoder, load_encoder
from engine.text.canonical import canonical
from engine.text.english import WORD, rank

SIMILARITY_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MIN_SIMILARITY = 0.6
FUNCTION_WORD_RANK = 200


@dataclass(frozen=True)
class Mean:
    value: float
    margin: float  # half of the 95% interval

    def __str__(self) -> str:
        return f"{self.value:.3f} ±{self.margin:.3f}"


def mean_of(values: Sequence[float]) -> Mean:
    return Mean(float(np.mean(values)), float(1.96 * np.std(values) / len(values) ** 0.5))


def rouge(outputs: Sequence[str], references: Sequence[str]) -> dict[str, Mean]:
    scorer = RougeScorer(["rouge1", "rougeL"])
    scores = [scorer.score(*pair) for pair in zip(references, outputs, strict=True)]
    return {
        name: mean_of([score[key].fmeasure for score in scores])
        for name, key in (("ROUGE-1", "rouge1"), ("ROUGE-L", "rougeL"))
    }


def blank_subject(text: str) -> str:
    """A draft made from a member's own message has their topics, which must not give them away."""
    return WORD.sub(
        lambda word: (
            word[0]
            if len(word[0]) < 4 or rank(word[0].lower()) < FUNCTION_WORD_RANK
            else "wW"[word[0][0].isupper()]
        ),
        f"^{text}$",
    )


class AuthorGuesser:
    def __init__(self, texts: Sequence[str], authors: Sequence[str]) -> None:
        grams = TfidfVectorizer(
            analyzer="char", ngram_range=(1, 3), preprocessor=blank_subject, min_df=2
        )
        self._model = make_pipeline(grams, RidgeClassifier(class_weight="balanced"))
        self._model.fit(texts, authors)

    def matches(self, texts: Sequence[str], authors: Sequence[str]) -> Mean:
        return mean_of((self._model.predict(texts) == np.array(authors)).tolist())


@cache
def _similarity_model() -> Encoder:
    return load_encoder(SIMILARITY_MODEL)


def meaning_kept(drafts: Sequence[str], outputs: Sequence[str]) -> Mean:
    """Close in meaning, with every number and day. Blind to a small change such as an opposite."""
    before, after = ([canonical(text) for text in texts] for texts in (drafts, outputs))
    encode = _similarity_model().encode
    similarities = (encode(before) * encode(after)).sum(axis=1)
    return mean_of(
        [
            similarity >= MIN_SIMILARITY
            and {*numbers(draft), *days(draft)} <= {*numbers(output), *days(output)}
            for draft, output, similarity in zip(before, after, similarities, strict=True)
        ]
    )
