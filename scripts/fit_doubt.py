"""Fit the weights in engine/rewrite/doubt.py, on wordings of sentences that no adapter has seen."""

import csv

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from engine.models import WORDING, prepare
from engine.rewrite.doubt import MOST_EDITS_COUNTED
from engine.rewrite.edits import KnownEdits, edits_between, tokens
from engine.rewrite.fluency import fluency
from engine.rewrite.meaning import MeaningModel
from engine.rewrite.stiffness import stiffness_of
from engine.settings import load_settings
from engine.training.corpus import JUDGED


def main() -> None:
    settings = load_settings()
    known = KnownEdits.load(prepare(WORDING, settings.cache))
    with (JUDGED / "unseen.csv").open(encoding="utf-8", newline="") as lines:
        rows = list(csv.DictReader(lines))

    def unfamiliar(row: dict[str, str]) -> int:
        stiff = stiffness_of([row["draft"]]) == ["stiff"]
        edits = edits_between(tokens(row["source"]), tokens(row["beam"]))
        return min(len(known.unfamiliar(edits, stiff)), MOST_EDITS_COUNTED)

    pairs = [(row["draft"], row["wording"]) for row in rows]
    sameness = np.clip(MeaningModel(settings).sameness(pairs), 1e-4, 1 - 1e-4)
    signs = {
        "PER_SAMENESS_LOGIT": np.log(sameness / (1 - sameness)),
        "PER_CONFIDENCE": [float(row["confidence"]) for row in rows],
        "PER_UNFAMILIAR_EDIT": list(map(unfamiliar, rows)),
        "PER_FLUENCY": [fluency(tokens(r["beam"]), tokens(r["source"])) for r in rows],
    }
    table, right = np.array([*signs.values()]).T, [row["verdict"] == "right" for row in rows]
    fitted = LogisticRegression().fit(table, right)
    for name, weight in zip(["BASE", *signs], [*fitted.intercept_, *fitted.coef_[0]], strict=True):
        print(f"{name} = {weight:.2f}")
    area = roc_auc_score(right, fitted.decision_function(table))
    alone = roc_auc_score(right, sameness)
    print(f"Area under the ROC curve: {area:.3f}, and {alone:.3f} for the check alone")


if __name__ == "__main__":
    main()
