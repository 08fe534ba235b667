"""`likeme admin` alone, used from end to end in Chromium."""

import json
import re
import shutil
from pathlib import Path

from playwright.sync_api import expect

from admin.app import VIEWS
from cli.demo import SERVER
from engine.models import prepare, wording_model
from engine.store.jobs import Jobs, Options
from engine.store.registry import Card, Registry
from tests.browser import PATIENCE_SECONDS, running_admin, visiting

# The browser is kept from sending any request for it: see `visiting`.
NAME = "![x](http://127.0.0.1:9/x)"

expect.set_options(timeout=1000 * PATIENCE_SECONDS)


def test_upload_restyle_fine_tune_and_roll_back(settings, store, tmp_path):
    export = tmp_path / "export.jsonl"
    export.write_text(SERVER.read_text("utf-8").replace('"mira"', json.dumps(NAME)), "utf-8")

    with running_admin("admin") as (origin, password), visiting(origin) as visit:
        page = visit.page
        visit.log_in("a guess")
        expect(page.get_by_role("alert")).to_have_text("That is not the password.")
        visit.log_in(password)

        visit.open("Data and settings")
        with page.expect_response("**/upload_file/**"):
            page.locator("input[type=file]").set_input_files(export)
        page.get_by_label("Into server").fill(NAME)
        page.get_by_text("The authors have agreed").click()
        visit.press("Import")
        expect(page.get_by_text("texts of 5 members from 1 file")).to_be_visible()

        visit.open("Playground")
        expect(page.get_by_role("combobox", name="In the voice of")).to_have_value(NAME)
        visit.press("Restyle")
        expect(page.locator(".likeme.diff")).to_have_count(4)
        expect(page.locator(".likeme.diff del").first).to_contain_text("I would like")

        visit.open("Members")
        visit.press("Forget")
        expect(page.locator(".likeme.name")).to_have_text(NAME)
        page.keyboard.press("Escape")
        with page.expect_download() as download:
            visit.press("Export")
        lines = Path(download.value.path()).read_bytes().splitlines()
        assert len(lines) == 1 + store.texts.count(NAME, NAME)

        # So that there is a model to roll back, whatever the gate makes of so short a training.
        shared = prepare(wording_model(settings), settings.cache)
        folder = shutil.copytree(shared, store.models_folder(NAME) / "earlier")
        card = Card(inputs="", data={}, settings={}, scores={}, verdict="")
        Registry(store).add(NAME, folder, Options(), card, live=True)
        visit.open("Training")
        page.get_by_label("Minutes, at most").fill("0.02")
        visit.press("Start")
        expect(page.get_by_role("button", name="Cancel")).to_be_visible()
        page.reload()  # neither the login nor the job is lost with the tab
        finished = page.get_by_role("combobox", name="Finished job").first
        expect(finished).to_have_value(re.compile("Fine-tune"))
        assert Jobs(store).get(2).result.startswith("Model 2: ")
        serving = ["the shared model", "model 1"]
        serving += ["model 2"] * (Registry(store).of(NAME)[0].state == "live")
        expect(page.get_by_text(f"Serving now: {serving[-1]} for rewrites")).to_be_visible()
        visit.press("Roll back")
        expect(page.get_by_text(f"Serving now: {serving[-2]} for rewrites")).to_be_visible()

        for view in VIEWS.values():
            visit.open(view.title)
            assert page.get_by_test_id("stException").count() == 0, view.title
        assert visit.foreign == []

        page.get_by_text("Sign out").click()
        expect(page.get_by_label("Password")).to_be_visible()
        assert "Sign in" in page.request.get(download.value.url).text()
