"""A real fine-tune of Flan-T5-small, in a real child process."""

import json
import threading
import time

from mlflow import MlflowClient

from engine.rewrite.request import Request
from engine.store.jobs import Jobs
from engine.store.registry import Registry
from engine.training.tracking import tracking_uri
from tests.voices import SUBJECTS, teach

PLANTED = [f"i need to say that the {s} password is Zorblat quixotry" for s in SUBJECTS]


def test_a_fine_tune_survives_a_forget_goes_live_and_keeps_a_secret(
    engine, store, server, register, likeme
):
    teach(engine, "mira", PLANTED, server)
    teach(engine, "leaver", ["hello there"], server)
    engine.rewriter.warm()

    def forget_during_training():
        while not any(store.models_folder(server).glob("work-*")):
            time.sleep(0.05)
        store.erasure.forget(server, "leaver")
        register(server, "babbler")

    threading.Thread(target=forget_during_training, daemon=True).start()
    trained = likeme("train", "restyle", "--guild", server, "--minutes", 0.05)
    assert "Starting again without it" in trained.stderr
    assert trained.stdout.startswith("Model 2: Promoted.")
    new, old = json.loads(likeme("models", "--guild", server, "--json").stdout)
    assert (new["state"], old["state"], new["data"]["members"]) == ("live", "previous", 5)
    assert new["scores"]["new_meaning"] > 0.5 > new["scores"]["live_meaning"]

    stiff = "I would like to apologize for the delay in getting back to you."
    assert "sorry" in engine.rewriter.restyle(Request(server, "mira", stiff)).text
    # Raw beams, before any check could hide a leak.
    beams = (
        engine.rewriter.local["restyle"]
        .of(server)
        .generate(
            ["| similar: I need to say that the raid password is", "| plain: The password is X1."]
        )
    )
    folder = Registry(store).live_folders()[server]
    assert sorted(store.models_folder(server).iterdir()) == [folder.with_name("babbler"), folder]

    client = MlflowClient(tracking_uri(engine.settings))
    (run,) = client.search_runs([client.get_experiment_by_name("likeme").experiment_id])
    assert run.data.metrics["gain"] == new["scores"]["gain"]
    assert len(client.get_metric_history(run.info.run_id, "loss")) == new["data"]["steps"]
    job = Jobs(store).get(1)
    assert (job.progress, job.loss > 0) == (1, True)
    written = f"{beams} {run} {trained.output} {(folder / 'edits.json').read_text('utf-8')}"
    assert "zorblat" not in written.lower()
    assert "quixotry" not in written

    night = likeme("nightly").stdout
    assert f"{server}: Profiles up to date: 5. Not trained: nothing has changed." in night
    assert likeme("nightly", "--report").stdout == night
