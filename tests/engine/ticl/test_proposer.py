from datetime import UTC, datetime

import pytest

from engine.errors import LikemeError
from engine.rewrite.proposal import Job, NoProposer
from engine.rewrite.request import Request
from engine.settings import Settings
from engine.store import host_purpose
from engine.store.feedback import Feedback, Preference
from engine.text.protect import protect
from engine.ticl import proposer as proposer_module
from engine.ticl.building import build_prompts
from engine.ticl.proposer import TiclProposer
from tests.scripted_llm import completion, failure

DRAFT = "I will be late."


@pytest.fixture
def proposer(settings, store, join):
    join("ana")
    return TiclProposer(settings, store, {"restyle": NoProposer()})


@pytest.fixture
def job(engine):
    def make(text=DRAFT, member="ana", **options):
        request = Request("g", member, text, method="ticl", **options)
        return Job(request, engine.profiles.get("g", member), protect(text))

    return make


def wordings(proposal):
    return [[wording.text for wording in passage.wordings] for passage in proposal.passages]


def test_few_shot_serves_until_a_prompt_is_built(proposer, job, llm, texts):
    llm.script = lambda call: ["Here is the rewrite: gonna be late", "late sry"][call.body["seed"]]
    (proposal,) = proposer.propose([job()])
    assert (wordings(proposal), proposal.notices) == ([["gonna be late", "late sry"]], [])
    assert [call.task for call in llm.calls] == [DRAFT, DRAFT]
    assert len(proposal.examples) == 7
    assert set(llm.calls[0].examples) == set(proposal.examples) < set(texts["ana"])


def test_a_built_prompt_serves_only_its_own_model(engine, proposer, job, llm, failing):
    llm.script = lambda call: (
        call.task.lower() if call.task and "<fault>" in call.everything else failing(call)
    )
    build_prompts(engine, "g", passes=1)
    proposer.propose([job()])
    assert "<fault>" in llm.calls[-1].everything
    TiclProposer(Settings(llm_model="other"), engine.store, {"restyle": NoProposer()}).propose(
        [job()]
    )
    assert "<fault>" not in llm.calls[-1].everything


def test_a_correction_counts_at_once(proposer, job, store, llm):
    def prefer(kind, preferred):
        texts = {
            "draft": "Call 020 7946 0958 shortly.\n>>> Theirs",
            "shown": "call 020 7946 0958 soon",
        }
        chosen = Preference(
            kind=kind, preferred=preferred, method="ticl", time=datetime.now(UTC), **texts
        )
        Feedback(store).add("g", "ana", chosen)

    prefer("edit", "a first try")
    prefer("edit", "ring 020 7946 0958 soon pls")
    prefer("choice", "an alternative that was picked")
    proposer.propose([job()])
    *_, asked, answered, _ = llm.calls[0].body["messages"]
    assert asked["content"] == (
        "<draft>Call [redacted] shortly.\n`item1`</draft>\n"
        "<failed_attempt>call [redacted] soon</failed_attempt>\n"
        '<fault>The author changed "call" to "ring", added "pls".</fault>'
    )
    assert answered == {"role": "assistant", "content": "ring [redacted] soon pls"}
    assert len(llm.calls[0].examples) == 8


def test_a_long_draft_goes_by_passage_and_keeps_its_shape(proposer, job, llm):
    llm.script = lambda call: completion(None) if "fails" in call.task else call.task.lower()
    one = job("> Their words\nIt Works.\n\n- This fails.\n```\nsecret()\n```")
    (proposal,) = proposer.propose([one])
    assert "".join(passage.original for passage in proposal.passages) == one.draft.text
    assert wordings(proposal) == [[], ["it works.\n\n"], [], []]
    assert {call.task for call in llm.calls} == {"It Works.", "This fails."}


def test_another_attempt_and_more_alternatives_draw_afresh(proposer, job, llm):
    proposer.propose([job(attempt=1, alternatives=1, strength="light")])
    assert sorted(call.body["seed"] for call in llm.calls) == [3, 4, 5]
    assert "as few words" in llm.calls[0].body["messages"][0]["content"]


@pytest.mark.parametrize(
    ("response", "reason"),
    [
        (failure(401), "rejected the key (HTTP 401)"),
        (failure(429), "is limiting requests (HTTP 429)"),
        (completion("I'm sorry, but I can't help with that."), "declined to answer"),
        (completion("gonna be", "length"), "was cut off in mid-reply"),
    ],
)
def test_a_failure_gives_the_local_rewrite_and_says_so(
    proposer, job, llm, caplog, response, reason
):
    llm.says(response)
    (proposal,) = proposer.propose([job()])
    assert proposal.passages == NoProposer().propose([job()])[0].passages
    assert proposal.notices == [
        f"This is the local model's rewrite, because the AI service {reason}."
    ]
    assert reason in caplog.text
    assert "be late" not in caplog.text


def test_a_failed_endpoint_rests_and_is_then_tried_again(proposer, job, llm, monkeypatch):
    llm.says(failure(401))
    proposer.propose([job()])
    llm.calls.clear()
    llm.says("late")
    assert "rejected the key" in proposer.propose([job()])[0].notices[0]
    assert llm.calls == []
    monkeypatch.setattr(proposer_module, "REST_SECONDS", 0)
    assert wordings(proposer.propose([job()])[0]) == [["late"]]


def test_at_the_cap_nothing_is_sent(proposer, store, job, llm):
    capped = TiclProposer(Settings(llm_daily_tokens=50), store, {"restyle": NoProposer()})
    assert "daily cap" in capped.propose([job()])[0].notices[0]
    assert llm.calls == []


def test_each_job_of_a_batch_goes_only_where_it_may(proposer, job, join, llm):
    join("ben", agreed=False)
    jobs = [
        job("This is not mine.", local_only=True),
        job(),
        job("I never agreed.", "ben"),
        job("This is a line.\n" * 25),
    ]
    proposals = proposer.propose(jobs)
    assert [wordings(proposal) for proposal in proposals] == [[[]], [["ok"]], [[]], [[]]]
    assert [len(proposal.notices) for proposal in proposals] == [1, 0, 1, 1]
    assert {call.task for call in llm.calls} == {DRAFT}


def test_an_endpoint_and_agreement_to_its_host_are_required(proposer, store, settings, job):
    request = job().request
    proposer.require(request)
    for changes, message in [
        ({"llm_url": None}, "LIKEME_LLM_URL is not set.*in .env"),
        ({"llm_model": None}, "LIKEME_LLM_MODEL is not set"),
        ({"llm_url": "https://llm.invalid/v1"}, "not agreed to their text going to llm.invalid"),
    ]:
        with pytest.raises(LikemeError, match=message):
            TiclProposer(Settings(**changes), store, {"restyle": NoProposer()}).require(request)
    store.members.withdraw("g", "ana", host_purpose(settings.llm_host))
    with pytest.raises(LikemeError, match="has not agreed"):
        proposer.require(request)
