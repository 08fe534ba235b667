"""Which model serves, as seen by an engine that keeps running."""

import shutil

import pytest

from engine.rewrite.request import Request
from engine.store.jobs import Jobs, Options
from engine.store.permissions import Permissions
from engine.store.registry import Card, Registry
from engine.store.restoring import restore
from engine.training.origins import trainable
from engine.training.workspace import DataWithdrawnError, Workspace
from tests.voices import LOWER, teach

# The table of plain phrases has nothing for this, so only a model can reword it.
STIFF = "This answer is incorrect."


@pytest.fixture
def servers(engine):
    for guild in ("g", "other"):
        teach(engine, "ana", LOWER, guild)
        teach(engine, "bo", LOWER, guild)


def uses_shared_model(engine):
    """For g and other. The tuned model of these tests cannot reword."""
    requests = [Request(guild, "ana", STIFF) for guild in ("g", "other")]
    return ["wrong" in rewrite.text for rewrite in engine.rewriter.restyle_many(requests)]


def states(store):
    return [model.state for model in Registry(store).of("g")]


def test_promotion_rollback_and_forgetting_need_no_restart(engine, servers, register, likeme):
    register("g", "rejected", live=False)
    assert uses_shared_model(engine) == [True, True]
    register("g", "first")
    assert uses_shared_model(engine) == [False, True]
    assert "shared model serves" in likeme("rollback", "--guild", "g").stdout
    assert uses_shared_model(engine) == [True, True]
    assert "nothing to roll back" in likeme("rollback", "--guild", "g").stderr

    register("g", "second")
    register("other", "theirs")
    assert uses_shared_model(engine) == [False, False]
    engine.store.erasure.forget("g", "bo")
    assert uses_shared_model(engine) == [True, False]
    assert not engine.store.models_folder("g").exists()
    assert [(job.guild, job.options.minutes) for job in Jobs(engine.store).open()] == [("g", 7)]

    shutil.rmtree(engine.store.models_folder("other"))
    engine.rewriter.local.clear()
    assert uses_shared_model(engine) == [True, True]


def test_pruning_keeps_what_one_rollback_needs(store, servers, register):
    for name in "abc":
        register("g", name)
    register("g", "d", live=False)
    Registry(store).prune("g")
    assert states(store) == ["rejected", "live", "previous", "replaced"]
    assert sorted(path.name for path in store.models_folder("g").iterdir()) == ["b", "c"]
    assert Registry(store).roll_back("g") == 2
    assert Registry(store).live_folders()["g"].name == "b"


def test_a_removed_server_or_a_withdrawn_permission_leaves_no_model(store, servers, register):
    Permissions(store).record("g", "ticket 7")
    register("g", "a")
    register("other", "b")
    Permissions(store).withdraw("g")
    store.erasure.remove_guild("other")
    assert (Registry(store).live_folders(), Jobs(store).open()) == ({}, [])
    assert list((store.home / "models").iterdir()) == []


def test_a_restore_brings_back_only_models_that_lost_nobody(
    store, settings, servers, register, likeme
):
    register("g", "a")
    register("other", "b")
    backup = store.home.with_name("backup.zip")
    likeme("backup", backup)
    store.erasure.forget("g", "bo")
    restore(backup, store.home, settings.key_file)
    assert [folder.exists() for folder in Registry(store).live_folders().values()] == [True]
    assert [job.guild for job in Jobs(store).open()] == ["g"]


@pytest.mark.parametrize("who", ["bo", "joined later"])
def test_work_in_flight_cannot_write_back(engine, store, servers, who):
    material = trainable(store, "g")
    workspace = Workspace(store, material, "inputs")
    workspace.converted.mkdir()
    teach(engine, "joined later", LOWER)
    store.erasure.forget("g", who)

    card = Card(inputs="", data={}, settings={}, scores={}, verdict="")
    with pytest.raises(DataWithdrawnError), workspace.locked():
        pass
    with pytest.raises(DataWithdrawnError):
        workspace.register(Options(), card, live=True)
    with pytest.raises(DataWithdrawnError):
        Workspace(store, material, "inputs")
    assert (states(store), store.models_folder("g").exists()) == ([], False)
