import shutil

import pytest

from cli.demo import GUILD, load_demo_server
from engine.convert import convert
from engine.store.jobs import Options
from engine.store.registry import Card, Registry


@pytest.fixture
def server(engine):
    load_demo_server(engine)
    return GUILD


@pytest.fixture(scope="session")
def babbler(tiny_t5, tmp_path_factory):
    """A converted model that writes nothing of use."""
    folder = tmp_path_factory.mktemp("babbler") / "int8"
    convert("writer", tiny_t5, folder, None)
    return folder


@pytest.fixture
def register(store, babbler):
    def add(guild, name, live=True):
        folder = shutil.copytree(babbler, store.models_folder(guild) / name)
        card = Card(inputs=name, data={}, settings={}, scores={}, verdict="")
        return Registry(store).add(guild, folder, Options(minutes=7), card, live)

    return add
