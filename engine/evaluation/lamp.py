"""LaMP-7, the published method's benchmark: paraphrase a tweet as its author wrote it."""

from collections.abc import Sequence

from engine.app import Engine
from engine.evaluation.lamp_files import Question
from engine.evaluation.metrics import rouge
from engine.evaluation.rewrites import Table, rewrite_all
from engine.evaluation.systems import DRAFT, HABITS, REWRITE
from engine.rewrite.proposal import NoProposer
from engine.rewrite.request import Request
from engine.rewrite.rewriter import Rewriter
from engine.store import FILES, Giver, NewText, Origin
from engine.style.profiles import MIN_TEXTS, wording_of

GUILD = "lamp"


def evaluate_lamp(scratch: Engine, questions: Sequence[Question]) -> Table:
    """An author with too few tweets for a rewrite keeps the draft, and still counts."""
    references = [question.gold for question in questions]
    table = {DRAFT: rouge([question.draft for question in questions], references)}
    if any(question.wants_headline for question in questions):
        return table
    drafts, requests = {}, []
    for question in questions:
        drafts[question.id] = question.draft
        if len({wording_of(tweet.text) for tweet in question.profile}) >= MIN_TEXTS:
            scratch.store.members.join(GUILD, question.id, [FILES], Giver.OPERATOR)
            texts = [NewText(question.id, tweet.text, Origin.OWN) for tweet in question.profile]
            scratch.store.texts.add(GUILD, texts, FILES)
            requests.append(Request(GUILD, question.id, drafts[question.id]))

    for name, rewriter in (
        (HABITS, Rewriter(scratch.settings, scratch.profiles, NoProposer())),
        (REWRITE, scratch.rewriter),
    ):
        outputs = zip(requests, rewrite_all(rewriter, requests, name), strict=True)
        answers = drafts | {request.member: output for request, output in outputs}
        table[name] = rouge(list(answers.values()), references)
    return table
