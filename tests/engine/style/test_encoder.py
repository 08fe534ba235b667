import subprocess
import sys

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from safetensors.numpy import load_file, save_file

from engine.errors import LikemeError
from engine.style.encoder import SHIPPED_WEIGHTS, FeatureEncoder, load_encoder


def nearest_to_mean(history, candidates):
    encoder = load_encoder(None)
    return candidates[(encoder.encode(candidates) @ encoder.encode(history).mean(axis=0)).argmax()]


@given(st.lists(st.text(), max_size=5))
@example([])
@example(["", " \n", "😂", "\ud83d", "word " * 5000, "!" * 5000])
def test_rows_are_float32_unit_vectors(texts):
    vectors = load_encoder(None).encode(texts)
    assert (vectors.shape, vectors.dtype) == ((len(texts), 512), np.float32)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)


def test_a_vector_does_not_depend_on_its_batch():
    encoder = load_encoder(None)
    texts = ["Hello there.", "lol ok", "why ??"]
    alone = np.concatenate([encoder.encode([text]) for text in texts])
    np.testing.assert_allclose(encoder.encode(texts * 700), np.tile(alone, (700, 1)), atol=1e-6)


@pytest.mark.parametrize(
    ("history", "own_way"),
    [
        (["That is fine.", "I agree, but not today.", "We can ask."], "I don't know, maybe later."),
        (["thats fine lol", "i agree", "cant come lol"], "i dont know maybe later lol"),
        (["ok... fine...", "sure... why not", "not today..."], "i don't know... maybe later..."),
        (["That’s fine 😂", "I’m in 😂", "Can’t come"], "I don’t know maybe later 😂"),
    ],
)
def test_the_rewrite_in_the_members_manner_ranks_first(history, own_way):
    candidates = [
        "I don't know, maybe later.",
        "i dont know maybe later lol",
        "i don't know... maybe later...",
        "I don’t know maybe later 😂",
    ]
    assert nearest_to_mean(history, candidates) == own_way


@pytest.mark.parametrize("particle", ["zib", "quorp"])
def test_a_particle_that_training_never_saw_counts(particle):
    history = [f"fine by me {particle}", f"not today {particle}"]
    candidates = ["maybe later zib", "maybe later quorp", "maybe later vek", "maybe later"]
    assert nearest_to_mean(history, candidates) == f"maybe later {particle}"


def test_ordinary_words_count_only_as_shape():
    one, other = load_encoder(None).encode(["the coffee is here", "the server is here"])
    np.testing.assert_array_equal(one, other)


def test_another_process_gives_the_same_vector_without_torch():
    program = (
        "import sys; from engine.style.encoder import load_encoder;"
        "vector = load_encoder(None).encode(['ok zib, see u!!']);"
        "print(vector.tobytes().hex(), 'torch' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert printed == [load_encoder(None).encode(["ok zib, see u!!"]).tobytes().hex(), "False"]


def test_the_version_follows_the_weights():
    weights = load_file(SHIPPED_WEIGHTS)
    assert FeatureEncoder(weights).version == load_encoder(None).version
    changed = FeatureEncoder({**weights, "gains": weights["gains"] * 2})
    assert changed.version != load_encoder(None).version


def test_unusable_weights_name_the_remedy(tmp_path):
    path = tmp_path / "weights.safetensors"
    with pytest.raises(LikemeError, match=r"Cannot read .*build_style_encoder"):
        FeatureEncoder.from_file(path)
    path.write_text("cut short")
    with pytest.raises(LikemeError, match="Cannot read"):
        FeatureEncoder.from_file(path)
    save_file({"features_version": np.array([0])}, path)
    with pytest.raises(LikemeError, match="built for other features"):
        FeatureEncoder.from_file(path)


def test_a_sentence_transformers_model_loads_by_path(tmp_path):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding
    from tokenizers import Tokenizer, models

    tokenizer = Tokenizer(models.WordLevel({"?": 0, "hi": 1}, unk_token="?"))
    table = StaticEmbedding(tokenizer, np.array([[0, 0], [3, 4]], np.float32))
    SentenceTransformer(modules=[table], device="cpu").save(str(tmp_path), create_model_card=False)

    encoder = load_encoder(str(tmp_path))
    np.testing.assert_allclose(encoder.encode(["hi", ""]), [[0.6, 0.8], [0.5**0.5] * 2], atol=1e-6)
    assert encoder.encode([]).shape == (0, 2)


def test_a_model_that_cannot_load_names_the_remedy(tmp_path):
    with pytest.raises(LikemeError, match=r"Cannot load the style model .*LIKEME_STYLE_MODEL"):
        load_encoder(str(tmp_path / "absent"))
