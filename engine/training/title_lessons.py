"""Titled texts, split and made into what training and its gate need. No torch here."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from engine.articles.article import Article, Split
from engine.headline.flan import example_titles
from engine.headline.job import TitleJob, title_job
from engine.headline.manner import Manner
from engine.headline.post import Post, read_post
from engine.headline.profiles import title_profile
from engine.headline.prompt import size_of, title_prompt
from engine.headline.terms import terms
from engine.rewrite.request import Request
from engine.settings import Settings
from engine.style.encoder import Encoder
from engine.style.retrievers import Retriever
from engine.text.english import looks_english
from engine.training.recipes import TitleRecipe
from engine.training.title_pairs import shipped_epoch, title_pair
from engine.training.wording_pairs import Pair

# Mixed in, they keep what the adapter knows of forum posts.
SHIPPED_SHARE, FEWEST_SHIPPED = 0.1, 200
# A title with less than this of its terms in the text would teach the model to invent.
LEAST_SUPPORT = 0.2
MOST_TO_PRACTISE, MOST_TO_VALIDATE = 5000, 256


class Case(NamedTuple):
    """A post to title, with all that a title is scored against."""

    prompt: str
    post: Post
    real: str
    manner: Manner
    style: np.ndarray


@dataclass(frozen=True)
class TitleLessons:
    pairs: Sequence[Pair]  # for the supervised stage, epoch after epoch
    practice: Sequence[Case]  # for PPO
    validation: Sequence[Case]


class TitleCorpus:
    """An author's profile holds only their titles of the training split."""

    def __init__(self, articles: Sequence[Article], settings: Settings, encoder: Encoder) -> None:
        self._retriever, self._count = Retriever(settings), settings.examples
        self._posts = {article: read_post(article.text) for article in articles}
        self.splits: dict[Split, list[Article]] = {"train": [], "validation": [], "test": []}
        titled = defaultdict(list)
        for article, post in self._posts.items():
            if post.sentences and looks_english(post.opening):
                self.splits[article.split].append(article)
        for article in self.splits["train"]:
            titled[article.author].append(article)
        for part in self.splits.values():
            part.sort()
            random.Random(0).shuffle(part)
        self._profiles = {
            author: title_profile(titled[author], encoder)
            for author in {article.author for part in self.splits.values() for article in part}
        }

    def job(self, article: Article) -> TitleJob:
        request = Request("", article.author, article.text, task="headline")
        return title_job(request, self._profiles[article.author], self._posts[article])

    def cases(self, articles: Sequence[Article]) -> list[Case]:
        cases = []
        for article in articles:
            profile, post = self._profiles[article.author], self._posts[article]
            prompt = title_prompt(post, size_of(profile.manner.words), self._examples(article))
            cases.append(Case(prompt, post, article.title, profile.manner, profile.mean))
        return cases

    def lessons(self, recipe: TitleRecipe, from_scratch: bool) -> TitleLessons:
        return TitleLessons(
            [] if recipe.stages == "ppo" else self._pairs(recipe.supervised.epochs, from_scratch),
            self.cases(self.splits["train"][:MOST_TO_PRACTISE]),
            self.cases(self.splits["validation"][:MOST_TO_VALIDATE]),
        )

    def _is_supported(self, article: Article) -> bool:
        named = set(terms(article.title))
        return len(named & {*terms(self._posts[article].opening)}) >= LEAST_SUPPORT * len(named)

    def _pairs(self, epochs: int, from_scratch: bool) -> list[Pair]:
        rng, pairs = random.Random(0), []
        theirs = [
            title_pair(self._posts[article], article.title, self._examples(article))
            for article in filter(self._is_supported, self.splits["train"])
        ]
        mixed_in = None if from_scratch else max(FEWEST_SHIPPED, int(SHIPPED_SHARE * len(theirs)))
        for _ in range(epochs):
            epoch = [*theirs, *islice(shipped_epoch(rng), mixed_in)]
            pairs += rng.sample(epoch, len(epoch))
        return pairs

    def _examples(self, article: Article) -> list[str]:
        """Those that serving would retrieve, but never the title that is asked for."""
        job = self.job(article)
        job = replace(job, request=replace(job.request, k=self._count + 1))
        titles = example_titles(job, self._retriever)
        return [title for title in titles if title.split() != article.title.split()][: self._count]
