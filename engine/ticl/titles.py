"""A member's prompt for titles."""

from collections.abc import Sequence

from engine.headline.post import read_post
from engine.headline.profiles import TitleProfile
from engine.llm.question import clip
from engine.redact import redact
from engine.store.feedback import Preference
from engine.ticl.corrections import NEWEST_CORRECTIONS, describe_edit
from engine.ticl.examples import EXAMPLES
from engine.ticl.prompt import Example, Mistake, Prompt

CHAT_SAMPLES = 5
SAMPLE_TOKENS = 40
# Model-written, for a member who has no titles yet. They are typed as that member would.
STAND_INS = {
    "Movie night is back. We're watching Spirited Away this Friday at 8pm, bring snacks.": (
        "Movie night this Friday at 8pm"
    ),
    "My starter smells like acetone every morning. I feed it once a day. Is that normal?": (
        "Is it normal for a starter to smell like acetone?"
    ),
}


def title_example(text: str, title: str) -> Example:
    return Example(task=read_post(text).opening, text=redact(title))


def few_titles(profile: TitleProfile) -> Prompt:
    if profile.count:
        examples = (
            title_example(profile.posts[title], title) for title in profile.typical(EXAMPLES)
        )
        return Prompt(kind="title").having(*examples)
    samples = [read_post(message).text for message in profile.chat[:CHAT_SAMPLES]]
    chat = " / ".join(clip(sample, SAMPLE_TOKENS) for sample in samples if sample)
    prompt = Prompt(kind="title", guidance=chat and f"In chat the author writes like this: {chat}")
    return prompt.having(
        *(title_example(text, profile.manner.typed(title)) for text, title in STAND_INS.items())
    )


def with_corrections(prompt: Prompt, preferences: Sequence[Preference]) -> Prompt:
    """A title that the member edited is a failed attempt, and their edit is the example."""
    edits: dict[str, Preference] = {}
    for one in reversed(preferences):
        if one.kind == "edit":
            edits.setdefault(one.draft, one)
    corrected = [
        title_example(one.draft, one.preferred).having(
            Mistake(attempt=one.shown, explanation=describe_edit(one.shown, redact(one.preferred)))
        )
        for one in list(edits.values())[:NEWEST_CORRECTIONS]
    ]
    tasks = {example.task for example in corrected}
    return prompt.having(*corrected, *(one for one in prompt.examples if one.task not in tasks))


def read_title(reply: str) -> str:
    """Models like to add a label, bold type or a second line."""
    line = reply.strip().splitlines()[0].replace("**", "").lstrip("# ")
    label, _, rest = line.partition(":")
    title = rest.strip() if label.lower() in ("title", "headline") else line
    return title[1:-1] if title[:1] + title[-1:] in ('""', "“”") else title
