import pytest

from cli.demo import GUILD, load_demo_server
from engine.app import Engine
from engine.rewrite.flan import FlanProposer
from engine.rewrite.meaning import MeaningModel
from engine.rewrite.proposal import Passage, Proposal, Wording
from engine.settings import Settings
from engine.training.gate import Gate, Verdict
from engine.training.private_words import Change
from tests.voices import SUBJECTS

REAL = {f"I'm going to purchase the {s}.": f"I'm going to buy the {s}." for s in SUBJECTS}


class Scripted:
    def __init__(self, write):
        self.write = write

    def propose(self, jobs):
        drafts = [job.draft.text for job in jobs]
        return [Proposal([Passage(d, [Wording(w) for w in self.write(d)])]) for d in drafts]


def knowing(drafts):
    return Scripted(lambda draft: [REAL[draft] if draft in drafts else draft])


@pytest.fixture(scope="module")
def judged():
    """The gate, the shared model, and that model's trial."""
    with Engine(Settings(_env_file=None)).scratch() as engine:
        load_demo_server(engine)
        held_out = [Change("mira", "", *pair) for pair in REAL.items()]
        profiles = {"mira": engine.profiles.get(GUILD, "mira")}
        gate = Gate(held_out, profiles, MeaningModel(engine.settings))
        shared = FlanProposer(engine.settings)
        return gate, shared, gate.trial(shared)


@pytest.mark.parametrize(
    ("write", "objection"),
    [
        (lambda draft: [draft], "stiff drafts as they are"),
        (lambda draft: ["the the the the"], "meaning"),
        (lambda draft: [], "meaning"),
        (lambda draft: [REAL.get(draft, draft)], "stiff drafts as they are"),
    ],
    ids=["echoes", "repeats", "returns nothing", "knows only the held-out rule"],
)
def test_a_broken_model_is_rejected(judged, write, objection):
    gate, _, live = judged
    assert objection in Verdict(live, gate.trial(Scripted(write))).objection


def test_a_gain_must_exceed_noise(judged):
    gate, *_ = judged
    live = gate.trial(knowing([]))
    assert "beyond noise" in Verdict(live, live).objection
    assert "beyond noise" in Verdict(live, gate.trial(knowing([*REAL][:1]))).objection
    better = Verdict(live, gate.trial(knowing(REAL)))
    assert (better.objection, better.scores()["new_likeness"]) == (None, 1)
