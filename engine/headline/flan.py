"""Titles from Flan-T5, prompted with the member's typical titles."""

from collections.abc import Sequence
from copy import copy
from pathlib import Path

from engine.device import serving_device
from engine.headline.job import TitleJob
from engine.headline.post import read_post
from engine.headline.prompt import Size, lamp_title_prompt, size_of, title_prompt
from engine.models import HEADLINE, Model, prepare
from engine.rewrite.proposal import Passage, Proposal, Wording
from engine.rewrite.writer import Writer
from engine.settings import Settings
from engine.style.retrievers import Retriever
from engine.text.english import looks_english

BEAMS = 3
MOST_BEAMS = 8
REPETITION_PENALTY = 1.3
MAX_TITLE_TOKENS = 28
MAX_PROMPT_TOKENS = 320
# Beams of one prompt differ by a word. Asking for a second size gives another title.
SIZES: dict[Size, tuple[Size, Size]] = {
    "short": ("short", "medium"),
    "medium": ("medium", "short"),
    "long": ("long", "medium"),
}


def example_titles(job: TitleJob, retriever: Retriever) -> list[str]:
    asked = job.request
    if not job.profile.count:
        return []
    return retriever.examples(job.profile, job.post.opening, asked.retriever, asked.k)


class TitleProposer:
    def __init__(self, settings: Settings, model: Model = HEADLINE) -> None:
        self._retriever, self._device = Retriever(settings), serving_device(settings)
        self._load(prepare(model, settings.cache), tuned=model.adapter is not None)

    def with_model(self, folder: Path) -> TitleProposer:
        other = copy(self)
        other._load(folder, tuned=True)
        return other

    def _load(self, folder: Path, tuned: bool) -> None:
        self._tuned = tuned
        self._writer = Writer(folder, self._device)
        self._writer.tokenizer.enable_truncation(MAX_PROMPT_TOKENS)

    def propose(self, jobs: Sequence[TitleJob]) -> list[Proposal]:
        """A job's first wording is the model's likeliest at the member's own length."""
        examples = [example_titles(job, self._retriever) for job in jobs]
        prompts = [self.prompts(*pair) for pair in zip(jobs, examples, strict=True)]
        beams = min(BEAMS + 2 * max((job.request.attempt for job in jobs), default=0), MOST_BEAMS)
        written = self._generate([prompt for several in prompts for prompt in several], beams)
        return [
            Proposal([Passage(job.post.text, [w for p in several for w in written[p]])], shown)
            for job, several, shown in zip(jobs, prompts, examples, strict=True)
        ]

    def prompts(self, job: TitleJob, titles: list[str]) -> list[str]:
        if not looks_english(job.post.opening):
            return []
        if not self._tuned:
            examples = [(read_post(job.profile.posts[title]).text, title) for title in titles]
            return [lamp_title_prompt(job.post, examples)]
        sizes = SIZES[size_of(job.profile.manner.words)]
        return [title_prompt(job.post, size, titles) for size in sizes]

    def _generate(self, prompts: Sequence[str], beams: int) -> dict[str, list[Wording]]:
        """Confidence here is the mean log-probability of a token."""
        return self._writer.write(
            prompts,
            beams,
            batch=1,  # a batch shares one vocabulary, so posts would borrow others' words
            no_repeat_ngram_size=2,
            repetition_penalty=REPETITION_PENALTY,
            max_decoding_length=MAX_TITLE_TOKENS,
            use_vmap=self._tuned,
        )
