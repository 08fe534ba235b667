"""Style vectors: the shipped encoder, or any sentence-transformers model."""

import hashlib
import zlib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain, pairwise
from pathlib import Path
from typing import Protocol

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load

from engine.errors import LikemeError
from engine.style.features import FEATURES_VERSION, KINDS, style_features
from engine.weights import WEIGHTS

SHIPPED_WEIGHTS = WEIGHTS / "style-encoder.safetensors"
CROWD = SHIPPED_WEIGHTS.with_name("style-crowd.safetensors")
SIGNATURES = 8192
_BATCH = 2048


class Encoder(Protocol):
    version: str
    crowd: np.ndarray | None  # the mean vectors of many strangers

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """One float32 row of unit length for each text."""
        ...


def load_encoder(name: str | None) -> Encoder:
    """The shipped encoder, or the sentence-transformers model with this name or path."""
    return SentenceEncoder(name) if name else _shipped_encoder()


@cache
def _shipped_encoder() -> Encoder:
    encoder = FeatureEncoder.from_file(SHIPPED_WEIGHTS)
    encoder.crowd = load(CROWD.read_bytes())["means"].astype(np.float32)
    return encoder


def feature_key(feature: str) -> int:
    return zlib.crc32(feature.encode(errors="surrogatepass"))


def feature_kind(feature: str) -> int:
    return KINDS.index(feature.partition(":")[0])


def signatures(width: int) -> np.ndarray:
    """Nearly orthogonal unit vectors, from a hash because numpy's generators may change."""
    stream = hashlib.shake_256(b"likeme").digest(SIGNATURES * width // 8)
    bits = np.unpackbits(np.frombuffer(stream, np.uint8)).reshape(SIGNATURES, width)
    return (bits.astype(np.float32) * 2 - 1) / np.float32(width**0.5)


class FeatureEncoder:
    """A weighted sum of one vector for each feature of the text.

    A feature's vector is its random signature times a gain, plus a learned part that lets related
    features resemble each other. One that training never saw has its signature and its kind's
    gain, so a community's own spellings still tell its members apart.
    """

    crowd: np.ndarray | None = None

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        digest = hashlib.sha256(b"".join(weights[name].tobytes() for name in sorted(weights)))
        self.version = f"likeme-style-{FEATURES_VERSION}-{digest.hexdigest()[:12]}"
        keys, learned = weights["keys"], weights["learned"]
        pool = signatures(learned.shape[1])
        known = pool[keys % SIGNATURES] * weights["gains"][:, None] + learned
        self._vectors = np.concatenate([pool, known])
        self._rows = {key: SIGNATURES + row for row, key in enumerate(keys.tolist())}
        self._muted = frozenset(weights["muted"].tolist())
        self._unseen_gains = weights["unseen_gains"]
        self._damping = weights["damping"]
        self._code = lru_cache(maxsize=65_536)(self._row_and_kind)

    @classmethod
    def from_file(cls, path: Path) -> FeatureEncoder:
        remedy = "Restore it from the repository, or run scripts/build_style_encoder.py."
        try:
            weights = load(path.read_bytes())
        except (OSError, SafetensorError) as error:
            raise LikemeError(f"Cannot read the style encoder {path}: {error}. {remedy}") from error
        if not np.array_equal(weights.get("features_version", []), [FEATURES_VERSION]):
            raise LikemeError(f"The style encoder {path} was built for other features. {remedy}")
        return cls(weights)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        vectors = np.empty((len(texts), self._vectors.shape[1]), np.float32)
        for start in range(0, len(texts), _BATCH):
            self._fill(vectors[start : start + _BATCH], texts[start : start + _BATCH])
        return vectors

    def _fill(self, vectors: np.ndarray, texts: Sequence[str]) -> None:
        # Sorted, since a set's order differs between processes and would change the rounding.
        bags = [sorted(filter(None, map(self._code, style_features(text)))) for text in texts]
        sizes = [len(bag) for bag in bags]
        rows, kinds = np.divmod(np.fromiter(chain.from_iterable(bags), np.int64) - 1, len(KINDS))
        groups = np.repeat(np.arange(len(bags)), sizes) * len(KINDS) + kinds
        # Features of one kind share their weight, or a long message's words would drown its marks.
        shares = np.bincount(groups)[groups].astype(np.float32) ** -self._damping[kinds]
        shares *= np.where(rows < SIGNATURES, self._unseen_gains[kinds], 1)
        for vector, (start, end) in zip(
            vectors, pairwise([0, *np.cumsum(sizes).tolist()]), strict=True
        ):
            np.dot(shares[start:end], self._vectors.take(rows[start:end], axis=0), out=vector)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)

    def _row_and_kind(self, feature: str) -> int:
        """Both packed in one positive number, or 0 for a muted word."""
        key, kind = feature_key(feature), feature_kind(feature)
        if KINDS[kind] == "spelling" and key in self._muted:
            return 0
        return self._rows.get(key, key % SIGNATURES) * len(KINDS) + kind + 1


class SentenceEncoder:
    crowd: np.ndarray | None = None

    def __init__(self, name: str) -> None:
        from sentence_transformers import SentenceTransformer

        try:
            self._model = SentenceTransformer(name, device="cpu")
        except Exception as error:  # The hub, the disk and each file format raise their own types.
            cause = str(error).strip().partition("\n")[0]
            raise LikemeError(
                f"Cannot load the style model {name!r}: {cause} Check the name or path and the "
                "network, or unset LIKEME_STYLE_MODEL to use the shipped encoder."
            ) from error
        self.version = f"sentence-transformers:{name}"

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        if not texts:
            return np.empty((0, self._model.get_embedding_dimension()), np.float32)
        vectors = self._model.encode(list(texts), show_progress_bar=False).astype(np.float32)
        # Static models give zeros for a text with no known token.
        vectors[~vectors.any(axis=1)] = 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
