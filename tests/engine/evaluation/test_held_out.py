from cli.demo import GUILD, load_demo_server
from engine.evaluation.held_out import split
from engine.store.jobs import Options
from engine.store.registry import Card, Registry
from engine.store.ticl_builds import TiclBuilds
from engine.training.server_pairs import is_held_out


def test_no_draft_comes_from_a_text_that_a_model_or_a_prompt_has_seen(engine, store):
    load_demo_server(engine)
    members = store.members.list(GUILD)
    assert not all(map(is_held_out, split(store, GUILD, members, 15).real.values()))

    card = Card(inputs="", data={}, settings={}, scores={}, verdict="")
    Registry(store).add(GUILD, store.models_folder(GUILD) / "tuned", Options(), card, live=True)
    real = split(store, GUILD, members, 15).real
    assert len(real) > 5
    assert all(map(is_held_out, real.values()))

    TiclBuilds(store).start(members[0], "model", "{}", [in_prompt := next(iter(real))], "restyle")
    assert in_prompt not in split(store, GUILD, members, 15).real
