import pytest

from engine.evaluation.title_metrics import title_metrics


def test_the_four_metrics_match_counts_made_on_paper():
    # ADJ ADJ NOUN CCONJ ADJ NOUN against DET ADJ NOUN: one adjective and one noun are shared.
    found = title_metrics(["Good Old Dogs And Good Cats", ""], ["The bad dog", "The bad dog"])
    assert found["adjectives"].tolist() == [3, 0]
    assert found["pos_match"].tolist() == pytest.approx([2 / 3, 0])
    assert found["word_diversity"].tolist() == pytest.approx([5 / 6, 0])
    # TextBlob gives "good" 0.7, "old" 0.1 and "bad" -0.7.
    assert found["sentiment_difference"].tolist() == pytest.approx([0.5 + 0.7, 0.7])
