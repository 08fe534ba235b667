from datetime import UTC, datetime

import pandas as pd
import pytest

from admin.app import VIEWS
from admin.parts import safe_csv
from engine.evaluation.systems import METRICS
from engine.evaluation.titles import COLUMNS
from engine.heartbeat import beating
from engine.insight.metering import MeteredRewriter
from engine.rewrite.request import Request
from engine.store import TAUGHT, NewText, Origin
from engine.store.feedback import Feedback, Preference
from engine.store.permissions import Permissions
from tests.voices import CHEERY, LOWER, teach

EMPTY_STATES = {"overview": "Not measured yet", "data": "No channels"}


def prefer(store, kind, text, task="restyle"):
    fields = {"draft": "A stiff draft.", "shown": "a rewrite", "preferred": text, "method": "rag"}
    Feedback(store).add(
        "g", "ana", Preference(kind=kind, task=task, time=datetime.now(UTC), **fields)
    )


@pytest.mark.parametrize("guilds", [[], ["empty"]], ids=["no server", "an empty server"])
@pytest.mark.parametrize("name", VIEWS)
def test_each_page_says_what_to_do_when_there_is_nothing(store, open_page, name, guilds):
    for guild in guilds:
        store.guilds.add(guild)
    assert EMPTY_STATES.get(name, "Nobody has joined yet") in open_page(name).words


def test_overview_counts_what_the_bot_answered(engine, store, open_page):
    teach(engine, "ana", LOWER)
    rewriter = MeteredRewriter(engine.settings, engine.profiles)
    asked = [("ana", "See you."), ("ana", "See you."), ("ana", "Thank you."), ("nobody", "Hi.")]
    with beating(store.home, "bot", rewriter.save):
        rewriter.restyle_many([Request("g", *request) for request in asked])
        assert "The bot is running" in open_page("overview").words
    for kind in ("edit", "choice"):
        prefer(store, kind, "mine")

    words = open_page("overview").words
    for expected in ("30 days: 4", "Edited: 33%", "Retried: 33%", "Refused: 25%"):
        assert expected in words
    assert "The bot stopped" in words
    assert "The worker has not been started" in words


def test_members_are_described_mapped_and_forgotten(store, demo, open_page):
    page = open_page("members").choose("selectbox", "Member", "mira").run()
    assert "Starts in lower case" in page.words
    assert len(page.dataframe[0].value) == 5
    assert len(page.get("vega_lite_chart")) == 2

    assert "Texts erased: 45" in page.press("Forget for good").words
    assert "mira" not in page.words
    assert [store.members.current(demo, name) is None for name in ("mira", "Dex")] == [True, False]


def test_the_playground_compares_and_drops_a_forgotten_members_results(store, demo, open_page):
    page = open_page("playground").choose("selectbox", "In the voice of", "jojo").press("Restyle")
    compared = [card.label.split(", ")[1] for card in page.card]
    assert compared == ["style", "bm25", "random", "no examples"]
    assert page.words.count("Example: ") == 3
    assert page.words.count("<del>") >= 4

    store.erasure.forget(demo, "jojo")
    assert "Example: " not in page.run().words
    assert "The draft is empty" in page.choose("text_area", "Draft", " ").press("Restyle").words


def test_what_a_member_wrote_in_an_edit_is_on_no_page(engine, store, open_page):
    edits = [f"zanzibar plan number {word} is private lol" for word in "abcdefgh"]
    teach(engine, "ana", LOWER[:6])
    teach(engine, "ben", CHEERY)
    for edit in edits:
        prefer(store, "edit", edit)
    store.texts.add("g", [NewText("ana", edit, Origin.DISCORD_API) for edit in edits], TAUGHT)

    members = open_page("members")
    charts = "".join(str(chart.proto) for chart in members.get("vega_lite_chart"))
    playground = open_page("playground").choose("number_input", "Examples (k)", 8).press("Restyle")
    assert "Examples not shown" in playground.words
    assert "tmrw" in members.words
    assert "zanzibar" not in members.words + charts + playground.words


def test_an_evaluation_is_started_shown_and_loses_a_forgotten_members_samples(
    store, demo, open_page, do_jobs
):
    page = open_page("evaluations").choose("pills", "Retrievers", ["bm25"])
    page.choose("number_input", "Drafts for each member, at most", 2)
    assert "Waiting for its turn" in page.press("Start", "start rewrites").words
    (job,) = do_jobs()
    assert job.result.startswith("Evaluation 1: 10 drafts of 5 members.")
    figures, samples = (frame.value for frame in page.run().dataframe)
    assert list(figures.index[[0, -2]]) == ["Unchanged draft", "Flan-T5, bm25, k = 1"]
    assert figures["ROUGE-1"]["The real message"] == "1.000 (1.000 to 1.000)"
    on_disk = b"".join(path.read_bytes() for path in store.home.glob("likeme.db*"))
    assert samples["The real message"][0].encode() not in on_disk
    assert "sound like their member" in open_page("overview").words

    store.erasure.forget(demo, "mira")
    left = page.run().dataframe[1].value
    assert (len(samples), len(left), "mira" in set(left["Member"])) == (10, 8, False)


def test_permission_needs_a_reference_and_a_tick(store, demo, open_page):
    page = open_page("data").choose("text_input", "Where Discord gave it", "<b>ticket 7</b>")
    assert "Nothing was recorded" in page.press("Record permission").words
    page.checkbox[-1].check()
    assert "On record: &lt;b&gt;ticket 7" in page.press("Record permission").words
    page.press("Withdraw and delete")
    assert Permissions(store).of(demo) is None


def test_downloaded_cells_cannot_run():
    frame = pd.DataFrame({"text": ["=1+1", "\t@SUM(A1)", "-2", "a;=1", "fine"], "score": -0.5})
    assert safe_csv(frame).decode("utf-8-sig").splitlines()[1:] == [
        f'"{cell}",-0.5' for cell in ("'=1+1", "'\t@SUM(A1)", "'-2", "a;=1", "fine")
    ]


def test_the_playground_writes_headlines_and_hides_a_title_that_was_picked(
    engine, store, open_page
):
    teach(engine, "ana", [])
    store.texts.add("g", [NewText("ana", "The raid is off.", Origin.OWN, title="no raid")], TAUGHT)
    prefer(store, "choice", "zanzibar plans", task="headline")
    page = open_page("playground").choose("pills", "Retrievers", ["style"])
    page.choose("number_input", "Examples (k)", 2)
    page.choose("text_area", "Draft", "Our book club meets on Friday. We will discuss Dune there.")
    assert page.press("Write headlines").words.count("likeme quote") == 3
    assert "Example: no raid" in page.words
    assert "zanzibar" not in page.words


def test_a_title_evaluation_says_what_it_needs_and_its_metrics_are_explained(
    engine, store, open_page, do_jobs
):
    teach(engine, "ana", LOWER)
    page = open_page("evaluations").press("Evaluate headlines")
    do_jobs()
    assert "needs about 30 English texts with titles" in page.run().words
    assert {*COLUMNS.values(), "KL"} <= METRICS.keys()
