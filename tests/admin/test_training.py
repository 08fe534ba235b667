import time
from datetime import timedelta

from engine.evaluation.systems import ruling
from engine.jobs.nightly import day_due, start_night
from engine.store import TAUGHT, NewText, Origin
from engine.store.jobs import Jobs, Options
from engine.store.nights import Nights
from engine.store.registry import Card, Registry
from tests.voices import CHEERY, LOWER, teach


def test_origins_are_counted_and_a_job_is_started_followed_and_cancelled(engine, store, open_page):
    teach(engine, "ana", LOWER)
    store.texts.add("g", [NewText("ana", text, Origin.DISCORD_API) for text in CHEERY], TAUGHT)
    page = open_page("training")
    assert "Allowed: 48\nBarred: 72" in page.words
    page.choose("number_input", "Minutes, at most", 2.0).press("Start")
    (job,) = (jobs := Jobs(store)).open()
    assert job.options == Options(minutes=2)

    jobs.start(job.id, at_once=1)
    for point in ((0.2, 3), (0.6, 2), (0.4, 2.5)):  # the last, after resuming from a checkpoint
        jobs.advance(job.id, *point)
    assert jobs.curve(job.id) == [(0.2, 3), (0.4, 2.5)]
    assert (page.run().progress[0].value, len(page.get("vega_lite_chart"))) == (40, 1)
    assert "Cancelled by the operator" in page.press("Cancel").words


def test_only_a_model_that_passed_the_gate_can_be_promoted(engine, store, open_page):
    teach(engine, "ana", LOWER)
    for name, live in (("first", True), ("second", True), ("poor", False)):
        (folder := store.models_folder("g") / name).mkdir(parents=True)
        card = Card(inputs=name, data={}, settings={}, scores={}, verdict=name)
        Registry(store).add("g", folder, Options(), card, live)

    Registry(store).add("g", folder, Options(task="headline"), card, live=True)

    page = open_page("training").press("Roll back", "roll back 2")
    assert "Serving now: model 1 for rewrites, model 4 for headlines" in page.words
    assert [button.key for button in page.button if button.label == "Promote"] == ["promote 2"]
    page.press("Promote")
    states = [model.state for model in Registry(store).of("g")]
    assert states == ["live", "rejected", "live", "previous"]


def test_nights_are_run_paused_and_listed(engine, store, open_page):
    for guild in ("g", "other"):
        teach(engine, "ana", LOWER, guild)
    teach(engine, "ben", CHEERY)
    jobs, today = Jobs(store), day_due(engine.settings, time.time())
    Nights(store).add(today - timedelta(3))
    page = open_page("training").press("Pause")
    night = start_night(engine, today)
    states = [(job.guild, job.state) for job in jobs.of_night(night.id)]
    assert states == [("g", "declined"), ("other", "queued")]

    page.press("Run now")
    kinds = [(job.guild, job.kind) for job in jobs.open()]
    assert kinds == [("other", "nightly"), ("g", "nightly"), ("g", "evaluate")]
    _, training, evaluation = jobs.open()
    jobs.finish(training.id, "done", f"Model 1: {ruling('it keeps the meaning less often')}")
    jobs.finish(evaluation.id, "done", "")
    outcomes = [outcome for (outcome,) in page.run().dataframe[0].value["Outcome"]]
    assert outcomes == ["rejected", "skipped", "missed", "missed"]
    page.press("Resume")
    assert not Nights(store).is_paused("g")


def test_a_night_evaluates_only_what_has_changed(engine, store, open_page, do_jobs):
    def night():
        training = Jobs(store).of_night(start_night(engine).id)[0]
        Jobs(store).cancel(training.id)
        return do_jobs()[0].result

    for name, texts in (("ana", LOWER), ("ben", CHEERY)):
        teach(engine, name, texts[:30])
    assert night().startswith("Evaluation 1: ")
    assert night() == "Not evaluated: nothing has changed."
    teach(engine, "ana", LOWER[30:31])
    assert night().startswith("Evaluation 2: ")
    (trend,) = (card for card in open_page("evaluations").card if card.label == "Trend")
    assert len(trend.get("vega_lite_chart")) == 1
