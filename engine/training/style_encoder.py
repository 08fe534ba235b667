"""Contrastive training of the shipped style encoder."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from torch.nn import functional

from engine.errors import LikemeError
from engine.progress import progress_bars
from engine.style.encoder import SIGNATURES, Encoder, feature_key, feature_kind, signatures
from engine.style.features import FEATURES_VERSION, KINDS, style_features
from engine.training.restylings import restyled, style_or_content_triples

# Each author's messages, oldest first.
Community = Mapping[str, Sequence[str]]
CROWD_SIZE = 256


@dataclass(frozen=True)
class Settings:
    width: int = 512
    steps: int = 2400
    authors_per_step: int = 48
    messages_per_profile: int = 32
    queries_per_author: int = 6
    triples: int = 20_000
    triples_per_step: int = 64
    triple_weight: float = 0.1
    learning_rate: float = 0.02
    learned_penalty: float = 0.0003
    gain_penalty: float = 0.0005
    authors_per_feature: int = 4  # fewer, and the feature is left to its kind's gain
    authors_per_ordinary_word: int = 3
    seed: int = 0


class _Vocabulary:
    """Numbers each feature: the trained ones first, then a pool of signatures for each kind."""

    def __init__(self, communities: Sequence[Community], settings: Settings) -> None:
        authors = [_authors_per_feature(community) for community in communities]
        self.ordinary_words = [
            {
                feature
                for feature, count in counts.items()
                if feature.startswith("spelling:") and count >= settings.authors_per_ordinary_word
            }
            for counts in authors
        ]
        self.muted: set[str] = set().union(*self.ordinary_words)
        # What only one community writes is more likely its topic than its manner.
        common = {
            feature
            for feature in authors[0]
            if all(counts[feature] >= settings.authors_per_feature for counts in authors)
        }
        habits = {f for counts in authors for f in counts if f.startswith("habit:")}
        self.trained = sorted((common - self.muted) | habits)
        self._numbers = {feature: number for number, feature in enumerate(self.trained)}

    def muted_elsewhere(self, community: int) -> set[str]:
        """The words that would be muted had training never seen this community."""
        return set().union(*self.ordinary_words[:community], *self.ordinary_words[community + 1 :])

    def bag(self, text: str, muted: set[str]) -> np.ndarray:
        return np.array(sorted(map(self._number, style_features(text) - muted)), np.int32)

    def _number(self, feature: str) -> int:
        if feature in self._numbers:
            return self._numbers[feature]
        pool = len(self.trained) + feature_kind(feature) * SIGNATURES
        return pool + feature_key(feature) % SIGNATURES


def _authors_per_feature(community: Community) -> Counter[str]:
    used = (set[str]().union(*map(style_features, texts)) for texts in community.values())
    return Counter(chain.from_iterable(used))


class _Model(torch.nn.Module):
    """FeatureEncoder's arithmetic, with gradients."""

    def __init__(self, vocabulary: _Vocabulary, settings: Settings) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.keys = np.array([feature_key(feature) for feature in vocabulary.trained], np.uint32)
        self.pool = torch.from_numpy(signatures(settings.width))
        kinds = [feature_kind(feature) for feature in vocabulary.trained]
        self.kinds = torch.tensor([*kinds, *np.repeat(range(len(KINDS)), SIGNATURES).tolist()])
        self.signature_rows = torch.tensor(
            [*(self.keys % SIGNATURES).tolist(), *list(range(SIGNATURES)) * len(KINDS)]
        )
        # The last row of these two is for untrained features, and stays zero.
        self.learned = torch.nn.Parameter(torch.zeros(len(kinds) + 1, settings.width))
        self.log_gains = torch.nn.Parameter(torch.zeros(len(kinds) + 1, 1))
        self.log_kind_gains = torch.nn.Parameter(torch.zeros(len(KINDS)))
        self.damping = torch.nn.Parameter(torch.full((len(KINDS),), 0.2))
        self.log_sharpness = torch.nn.Parameter(torch.tensor(2.7))

    def forward(self, bags: Sequence[np.ndarray]) -> torch.Tensor:
        numbers = torch.from_numpy(np.concatenate(bags)).long()
        sizes = torch.tensor([len(bag) for bag in bags])
        offsets, kinds = sizes.cumsum(0) - sizes, self.kinds[numbers]
        groups = torch.repeat_interleave(sizes) * len(KINDS) + kinds
        shares = groups.bincount()[groups].float() ** -self.damping.index_select(0, kinds)
        untrained = len(self.keys)
        rows = numbers.clamp(max=untrained)
        log_gains = functional.embedding(rows, self.log_gains, padding_idx=untrained)[:, 0]
        gains = (log_gains + self.log_kind_gains.index_select(0, kinds)).exp()
        signed = functional.embedding_bag(
            self.signature_rows[numbers], self.pool, offsets,
            mode="sum", per_sample_weights=shares * gains,
        )  # fmt: skip
        learned = functional.embedding_bag(
            rows, self.learned, offsets,
            mode="sum", per_sample_weights=shares * (rows < untrained),
        )  # fmt: skip
        return functional.normalize(signed + learned)

    @torch.no_grad()
    def export(self) -> dict[str, np.ndarray]:
        kind_gains = self.log_kind_gains.exp()
        gains = self.log_gains[:-1, 0].exp() * kind_gains[self.kinds[: len(self.keys)]]
        return {
            "features_version": np.array([FEATURES_VERSION], np.int32),
            "keys": self.keys,
            "gains": gains.numpy(),
            "learned": self.learned[:-1].half().numpy(),
            "muted": np.array(sorted(map(feature_key, self.vocabulary.muted)), np.uint32),
            "unseen_gains": kind_gains.numpy(),
            "damping": self.damping.detach().numpy(),
        }


def train_encoder(communities: Sequence[Community], settings: Settings) -> dict[str, np.ndarray]:
    """Weights for FeatureEncoder."""
    if any(sum(len(texts) > 1 for texts in authors.values()) < 2 for authors in communities):
        raise LikemeError("Each corpus needs two authors with two messages each. Give larger ones.")
    rng = random.Random(settings.seed)
    vocabulary = _Vocabulary(communities, settings)
    # A step draws on one community, so that telling communities apart earns nothing.
    groups = []
    for number, community in enumerate(communities):
        # A new server has content words that are not muted; the gains must allow for them.
        muted = vocabulary.muted_elsewhere(number)
        for version in (community, restyled(community, rng)):
            authors = [texts for texts in version.values() if len(texts) > 1]
            groups.append([[vocabulary.bag(text, muted) for text in texts] for texts in authors])
    texts = [text for community in communities for texts in community.values() for text in texts]
    triples = [
        [vocabulary.bag(text, vocabulary.muted) for text in triple]
        for triple in style_or_content_triples(texts, settings.triples, rng)
    ]
    return _fit(vocabulary, groups, triples, settings, rng)


def _fit(
    vocabulary: _Vocabulary,
    groups: Sequence[Sequence[Sequence[np.ndarray]]],
    triples: Sequence[Sequence[np.ndarray]],
    settings: Settings,
    rng: random.Random,
) -> dict[str, np.ndarray]:
    model = _Model(vocabulary, settings)
    optimizer = torch.optim.Adam(model.parameters(), settings.learning_rate, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.02, settings.steps)
    with progress_bars() as bars:
        for step in bars.track(range(settings.steps), description="Training the style encoder"):
            batch = rng.choices(triples, k=settings.triples_per_step)
            loss = (
                _attribution_loss(model, groups[step % len(groups)], settings, rng)
                + settings.triple_weight * _style_over_content_loss(model, batch)
                + settings.learned_penalty * model.learned.square().sum()
                + settings.gain_penalty * model.log_gains.square().sum()
            )
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
    return model.export()


def _attribution_loss(
    model: _Model, authors: Sequence[Sequence[np.ndarray]], settings: Settings, rng: random.Random
) -> torch.Tensor:
    """Each message must be nearer to its author's mean than to the other authors' means."""
    chosen = rng.sample(authors, min(settings.authors_per_step, len(authors)))
    history, queries = [], []
    for bags in chosen:
        # Halves in time share the author's manner but less of their topics.
        one, other = rng.sample([bags[: len(bags) // 2], bags[len(bags) // 2 :]], 2)
        history += rng.choices(one, k=settings.messages_per_profile)
        queries += rng.choices(other, k=settings.queries_per_author)
    history_vectors, query_vectors = model(history + queries).split([len(history), len(queries)])
    means = functional.normalize(history_vectors.unflatten(0, (len(chosen), -1)).mean(1))
    truth = torch.arange(len(chosen)).repeat_interleave(settings.queries_per_author)
    return functional.cross_entropy(query_vectors @ means.T * model.log_sharpness.exp(), truth)


def _style_over_content_loss(
    model: _Model, triples: Sequence[Sequence[np.ndarray]]
) -> torch.Tensor:
    vectors = model([bag for triple in triples for bag in triple]).unflatten(0, (-1, 3))
    anchor, same_style, same_content = vectors.unbind(1)
    return torch.sigmoid(6 * (anchor * (same_content - same_style)).sum(1)).mean()


def crowd_of(communities: Sequence[Community], encoder: Encoder) -> np.ndarray:
    """The unit means of each community's most prolific authors."""
    means = np.array(
        [
            encoder.encode(texts).mean(axis=0)
            for authors in communities
            for texts in sorted(authors.values(), key=len)[-CROWD_SIZE // len(communities) :]
        ]
    )
    means /= np.linalg.norm(means, axis=1, keepdims=True)
    return means.astype(np.float16)
