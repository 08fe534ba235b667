"""Rebuild the weights for stiffness and for flourishes, and print how well they do on unseen text.

python scripts/build_cue_models.py gitter.jsonl.gz ubuntu-irc.jsonl.gz
"""

import random
import sys
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import KFold, cross_val_predict

from engine.rewrite.stiffness import STIFFNESS_WEIGHTS
from engine.text.cues import CueModel, cues_of
from engine.text.mood import mood_of
from engine.text.occasion import FLOURISH_WEIGHTS, LEAST_CHANCE, flourish_cues
from engine.training.corpus import read_authors, read_close_rewordings, read_flourishes

LETTERS = dict(zip(LEAST_CHANCE, "LSWFXTO", strict=True))
REAL_MESSAGES = 30_000


def fit(path: Path, cues: list[set[int]], labels: dict[str, list[bool]], least_uses: int) -> None:
    counter = CountVectorizer(analyzer=list, min_df=least_uses)
    table, columns = counter.fit_transform(cues), np.array([*labels.values()])
    model = LogisticRegression(alpha=2, fit_intercept=False, max_iter=1000)
    folds = KFold(5, shuffle=True, random_state=0)
    for name, column in zip(labels, columns, strict=True):
        odds = cross_val_predict(model, table, column, cv=folds, method="decision_function")
        print(f"{name}: area under the ROC curve {roc_auc_score(column, odds):.2f}")
    weights = np.column_stack([model.fit(table, column).coef_[0] for column in columns])
    CueModel.save(path, counter.get_feature_names_out(), weights, columns.mean(axis=1))


def main() -> None:
    labelled = read_flourishes()
    suits = {name: [one in letters for letters, _ in labelled] for name, one in LETTERS.items()}
    fit(FLOURISH_WEIGHTS, [flourish_cues(text, mood_of(text)) for _, text in labelled], suits, 3)

    chat = [text for texts in read_authors(map(Path, sys.argv[1:])).values() for text in texts]
    chat = random.Random(0).sample([t for t in chat if 6 < len(t.split()) < 35], REAL_MESSAGES)
    pairs = [(cues_of(stiff), cues_of(plain)) for stiff, plain in read_close_rewordings()]
    stiff = [stiff for stiff, plain in pairs if stiff != plain]
    easy = [plain for _, plain in pairs] + [cues_of(t) for t in (*chat, *(t for _, t in labelled))]
    fit(STIFFNESS_WEIGHTS, stiff + easy, {"stiff": [True] * len(stiff) + [False] * len(easy)}, 8)


if __name__ == "__main__":
    main()
