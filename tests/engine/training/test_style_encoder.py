import random
from dataclasses import replace

import numpy as np
import pytest

from engine.errors import LikemeError
from engine.evaluation.encoders import attribute
from engine.style.encoder import FeatureEncoder
from engine.training.restylings import contrasts, restyled, style_or_content_triples
from engine.training.style_encoder import Settings, _Model, _Vocabulary, train_encoder

TINY = Settings(
    width=64, steps=40, triples=20, triples_per_step=4, authors_per_feature=1, learning_rate=0.1
)
WORDS = ("the", "and", "but", "maybe", "with", "from", "very", "just", "then", "some", "only")


def community(seed):
    """Authors who draw on the same words, and differ in one mark in the middle."""
    rng = random.Random(seed)
    return {
        mark: [f"{' '.join(rng.sample(WORDS, 4))} {mark} {rng.choice(WORDS)}" for _ in range(12)]
        for mark in "-;&+"
    }


def test_training_widens_the_gap_between_authors():
    history, held_out = community(1), community(2)

    def own_similarity(settings):
        encoder = FeatureEncoder(train_encoder([community(3), community(4)], settings))
        one, same, other = map(encoder.encode, (history["-"], held_out["-"], held_out[";"]))
        return encoder, (one @ same.T).mean() - (one @ other.T).mean()

    _, gap_before = own_similarity(replace(TINY, learning_rate=0))
    encoder, gap_after = own_similarity(TINY)
    assert gap_after > 1.5 * gap_before
    assert attribute(encoder, history, held_out).accuracy == 1


def test_the_same_seed_gives_the_same_weights():
    settings = replace(TINY, steps=3)
    first, second = (FeatureEncoder(train_encoder([community(1)], settings)) for _ in range(2))
    assert first.version == second.version


def test_exported_weights_give_the_vectors_that_were_trained():
    import torch

    authors = {author: ["Well, the server is down :(", "ok - why"] for author in "abc"}
    vocabulary = _Vocabulary([authors], TINY)
    model = _Model(vocabulary, TINY)
    for parameter in model.parameters():
        parameter.data.normal_(0, 0.3, generator=torch.Generator().manual_seed(0))
    model.log_gains.data[-1] = 0  # the row of untrained features, which training never moves
    texts = ["", "Well, the server is down :(", "zib quorp vek!! 😂"]
    trained = model([vocabulary.bag(text, vocabulary.muted) for text in texts]).detach()
    assert vocabulary.muted == {"spelling:server"}
    np.testing.assert_allclose(FeatureEncoder(model.export()).encode(texts), trained, atol=1e-3)


def test_a_corpus_of_one_author_is_refused():
    with pytest.raises(LikemeError, match="two authors"):
        train_encoder([{"ana": ["hi", "bye"]}], TINY)


@pytest.mark.parametrize(
    ("choice", "text", "ways"),
    [
        ("contractions", "It's ok, do not", ["It is ok, do not", "It's ok, don't"]),
        ("apostrophes", "dont, I'm in", ["don't, I'm in", "dont, Im in", "dont, I’m in"]),
        ("short forms", "Are you in? you're", ["Are you in? you're", "R u in? you're"]),
        ("case", "OK. now i go", ["ok. now i go", "OK. Now I go"]),
        ("spacing", "so , why?", ["so, why?", "so , why ?"]),
    ],
)  # fmt: skip
def test_contrasts(choice, text, ways):
    assert [way(text) for way in contrasts(random.Random(0))[choice]] == ways


def test_a_triple_changes_the_manner_of_its_anchor():
    triples = style_or_content_triples(["it is late", "we are here"], 50, random.Random(0))
    assert ("it's late", "we're here", "it is late") in triples
    assert all(anchor != same_content for anchor, _, same_content in triples)


def test_restyling_keeps_every_author_and_message():
    original = community(1)
    invented = restyled(original, random.Random(0))
    assert {author: len(texts) for author, texts in invented.items()} == dict.fromkeys("-;&+", 12)
    assert invented != original
