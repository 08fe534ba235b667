from engine.rewrite.request import Request
from engine.store import FILES, NewText, Origin
from engine.store.feedback import Preference
from engine.ticl.building import build_prompts
from engine.ticl.prompt import Prompt
from engine.ticl.titles import with_corrections
from tests.scripted_llm import failure
from tests.voices import SUBJECTS

POST = "The printer jams on card. Mail me at ana@example.org if you know a fix. ||a spoiler||"
TITLES = {f"The {subject} is back on Friday.": f"{subject} is back!" for subject in SUBJECTS[:6]}


def title(engine, **options):
    request = Request("g", "ana", POST, method="ticl", task="headline", **options)
    return engine.rewriter.restyle(request)


def test_an_llms_titles_are_cleaned_checked_and_have_a_fallback(engine, join, llm):
    join("ana")
    replies = ["**Title:** Printer jams on card", "Canon printer jams", '"Printer jams"\nWhy: …']
    llm.script = lambda call: replies[call.body["seed"] % 3]
    made = title(engine)
    assert made.text.lower() == "printer jams on card"
    assert made.dropped == (("Canon printer jams", "adds a name or a claim"),)
    assert "In chat the author writes" in llm.calls[0].everything
    assert not any(word in llm.calls[0].everything for word in ("example.org", "spoiler"))

    llm.calls.clear()
    assert "local model's title" in title(engine, local_only=True).notices[0]
    assert llm.calls == []
    llm.says(failure(401))
    made = title(engine)
    assert ("printer" in made.text.lower(), "local model's title" in made.notices[0]) == (
        True,
        True,
    )


def test_the_newest_edit_leads_even_if_its_post_was_edited_long_before():
    fields = {"kind": "edit", "shown": "A try", "method": "ticl", "time": "2026-01-01T00:00Z"}
    edits = [
        Preference(draft=f"The {post} is back.", preferred=f"edit {number}", **fields)
        for number, post in enumerate(["quiz", "raid", "fair", "club", "quiz"])
    ]
    prompt = with_corrections(Prompt(kind="title"), edits)
    assert [example.text for example in prompt.examples] == ["edit 4", "edit 3", "edit 2"]


def test_a_prompt_for_titles_is_built_beside_the_other_and_goes_with_its_post(
    engine, store, join, llm, failing
):
    join("ana")
    posts = [NewText("ana", text, Origin.OWN, text, title=TITLES[text]) for text in TITLES]
    store.texts.add("g", posts, FILES)

    def script(call):
        if not (post := call.tagged("post")):
            return failing(call)
        return TITLES.get(post[0], "Printer jams") if "<fault>" in call.everything else "A Try"

    llm.script = script
    outcomes = build_prompts(engine, "g", passes=1)
    assert [(one.task, one.state) for one in outcomes] == [
        ("restyle", "built"),
        ("headline", "built"),
    ]
    made = title(engine)
    assert "printer jams!" in (made.text, *made.alternatives)
    assert set(llm.calls[-1].examples) < set(TITLES.values())
    assert "<failed_attempt>A Try" in llm.calls[-1].everything

    store.texts.retitle("g", posts[0].message_id, "renamed")
    title(engine)
    assert "<failed_attempt>" not in llm.calls[-1].everything
    assert "renamed" in llm.calls[-1].examples
