import json

from engine.chat.desk import Desk
from engine.insight.privacy import operators_export
from engine.rewrite.request import Rewrite
from engine.store.drafts import Draft
from tests.voices import LOWER, teach


def test_the_operators_export_has_no_draft_rewrite_or_edit(engine, store):
    teach(engine, "ana", LOWER)
    desk = Desk(store)
    draft = desk.keep(Draft(guild="g", member="ana", text="Secret.", rewrite=Rewrite("secret")))
    assert desk.prefer(draft, "edit", "secret edit, mail me at ana@example.org")

    first, *texts = map(json.loads, operators_export(store, "g", "ana").splitlines())
    assert (first["record"], store.texts.count("g", "ana")) == ("membership", len(LOWER) + 1)
    assert sorted(row["text"] for row in texts) == sorted(LOWER)
