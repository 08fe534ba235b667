"""Rebuild the counts of word pairs, and the weights for stiffness and for flourishes.

python scripts/build_cue_models.py gitter.jsonl.gz ubuntu-irc.jsonl.gz
"""

import random
import sys
from itertools import starmap
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import KFold, cross_val_predict

from engine.rewrite.edits import edits_between, tokens
from engine.rewrite.fluency import count_pairs
from engine.rewrite.stiffness import STIFFNESS_WEIGHTS
from engine.text.cues import CueModel, cues_of
from engine.text.english import rank
from engine.text.mood import mood_of
from engine.text.occasion import FLOURISH_WEIGHTS, LEAST_CHANCE, flourish_cues
from engine.text.spellings import contract
from engine.training.corpus import (
    read_authors,
    read_close_rewordings,
    read_flourishes,
    rewording_pairs,
)

LETTERS = dict(zip(LEAST_CHANCE, "LSWFXTO", strict=True))
REAL_MESSAGES, SLIGHTLY_STIFF = 30_000, 20_000


def fit(path: Path, cues: list[set[int]], labels: dict[str, list[bool]], least_uses: int) -> None:
    counter = CountVectorizer(analyzer=list, min_df=least_uses)
    table, columns = counter.fit_transform(cues), np.array([*labels.values()])
    model = LogisticRegression(alpha=2, fit_intercept=False, max_iter=1000)
    folds = KFold(5, shuffle=True, random_state=0)
    for name, column in zip(labels, columns, strict=True):
        odds = cross_val_predict(model, table, column, cv=folds, method="decision_function")
        print(f"{name}: area under the ROC curve {roc_auc_score(column, odds):.2f}")
    weights = np.column_stack([model.fit(table, column).coef_[0] for column in columns])
    CueModel.save(path, counter.get_feature_names_out(), weights)


def slightly_stiff(stiff: str, plain: str) -> str | None:
    """The plain version with one change undone: most pairs have several, and most drafts do not."""
    after = tokens(contract(plain))
    edits = [edit for edit in edits_between(tokens(contract(stiff)), after) if edit.removed]
    if len(edits) < 2:
        return None
    rarest = max(edits, key=lambda edit: max(map(rank, edit.removed)))
    start, end = rarest.target
    return " ".join([*after[:start], *rarest.removed, *after[end:]])


def fit_stiffness(corpora: list[Path]) -> None:
    rng, pairs = random.Random(0), read_close_rewordings()
    chat = [text for texts in read_authors(corpora).values() for text in texts]
    easy = rng.sample([text for text in chat if 6 < len(text.split()) < 35], REAL_MESSAGES)
    easy += [text for _, text in (*pairs, *read_flourishes())]
    stiff = [stiff for stiff, plain in pairs if cues_of(stiff) != cues_of(plain)]
    stiff += filter(None, starmap(slightly_stiff, rng.sample(pairs, SLIGHTLY_STIFF)))
    labels = {"stiff": [True] * len(stiff) + [False] * len(easy)}
    fit(STIFFNESS_WEIGHTS, list(map(cues_of, stiff + easy)), labels, least_uses=8)


def fit_flourishes() -> None:
    labelled = read_flourishes()
    cues = [flourish_cues(text, mood_of(text)) for _, text in labelled]
    suits = {name: [one in letters for letters, _ in labelled] for name, one in LETTERS.items()}
    fit(FLOURISH_WEIGHTS, cues, suits, least_uses=3)


if __name__ == "__main__":
    count_pairs(tokens(plain) for _, plain in rewording_pairs())
    fit_flourishes()
    fit_stiffness([*map(Path, sys.argv[1:])])
