"""A request for a title, as the proposers get it."""

from dataclasses import dataclass

from engine.errors import LikemeError
from engine.headline.post import Post, read_post
from engine.headline.profiles import TitleProfile
from engine.rewrite.proposal import Job
from engine.rewrite.request import Request
from engine.text.protect import Protected


@dataclass(frozen=True)
class TitleJob(Job):
    profile: TitleProfile
    post: Post


def title_job(request: Request, profile: TitleProfile, post: Post | None = None) -> TitleJob:
    post = post or read_post(request.text)
    if not post.sentences:
        raise LikemeError(
            "That text has no words to make a title from. Links, mentions, emoji, code blocks and "
            "spoilers do not count. Add a sentence that says what it is about."
        )
    return TitleJob(request, profile, Protected(post.text, {}), post)
