"""The panels that need an LLM, against a scripted one on loopback."""

import pytest
from pydantic import SecretStr

from engine.store import Giver, host_purpose
from engine.store.jobs import Jobs
from engine.store.ticl_builds import TiclBuilds
from engine.ticl.access import prompt_owner
from engine.ticl.prompt import Example, Mistake, Prompt
from tests.engine.ticl.conftest import failing
from tests.scripted_llm import failure, llm, settings

__all__ = ["failing", "llm", "settings"]


@pytest.fixture
def agreed(store, settings, demo):
    for name in ("jojo", "mira"):
        store.members.join(demo, name, [host_purpose(settings.llm_host)], Giver.MEMBER)


def test_a_prompt_is_built_as_a_job_and_shown(engine, agreed, failing, open_page, do_jobs):
    members = open_page("members")
    assert "They have not agreed" in members.words
    assert "Not built yet" in members.choose("selectbox", "Member", "mira").run().words

    open_page("training").choose("segmented_control", "Job", "ticl").run().press("Start")
    (job,) = do_jobs()
    assert job.result.startswith("TICL prompts: 2 built")
    assert "mira" not in f"{job} {Jobs(engine.store).lines(job.id)}"
    assert members.run().words.count("Draft: ") == 7

    builds = TiclBuilds(engine.store)
    example = Example(task="Hello.", text="hii").having(
        Mistake(attempt="Hi.", explanation="Stiff.")
    )
    build = builds.of("demo", "mira", prompt_owner(engine.settings))
    builds.save_prompt(build.id, Prompt(kind="rewrite").having(example).model_dump_json())
    assert "Failed: Hi.\nWhy: Stiff." in members.run().words


def test_win_rates_and_words_come_from_the_members_who_agreed(agreed, failing, open_page, do_jobs):
    page = open_page("evaluations").choose("pills", "Recipes", ["few-shot"])
    page.press("Start", "start judge")
    judged, compared = do_jobs()
    assert "2 authors" in judged.result
    assert "10 drafts of 2 members" in compared.result
    tab = page.run().tabs[2]
    assert [card.label for card in tab.card] == ["Scores", "Fightin' Words"]
    assert tab.dataframe[0].value["Wins"]["few-shot"] == "0.500 (0.188 to 0.812)"
    assert "its wins say nothing" in page.words


@pytest.mark.parametrize("model", ["small", None])
def test_evaluating_needs_a_model_and_consent_only_a_host(engine, store, open_page, model):
    store.members.join("g", "ana", [], Giver.MEMBER)
    engine.settings.llm_model = model
    page = open_page("evaluations")
    assert page.toggle[0].disabled == ("No LLM is set" in page.words) == (model is None)
    assert any("going to the LLM" in box.label for box in open_page("data").checkbox)


def test_local_fallbacks_are_not_scored_as_ticl(agreed, llm, open_page, do_jobs):
    llm.says(failure(401))
    page = open_page("evaluations").choose("number_input", "Drafts for each member, at most", 1)
    page.toggle[0].set_value(True)
    page.press("Start", "start rewrites")
    do_jobs()
    assert "TICL cannot be measured" in page.run().words


def test_the_endpoint_is_tested_and_its_key_never_shown(engine, agreed, llm, open_page):
    engine.settings.llm_key = SecretStr("sk-very-secret")
    page = open_page("data").press("Test the connection")
    assert "It answered in" in page.words
    assert "agreed to this host: 2 of 5" in page.words
    assert "110 of 1,000,000 tokens" in page.run().progress[0].text

    llm.says(failure(401, "Incorrect key: sk-very-secret"))
    assert "LIKEME_LLM_KEY" in page.press("Test the connection").words
    assert "very-secret" not in page.words + open_page("overview").words
