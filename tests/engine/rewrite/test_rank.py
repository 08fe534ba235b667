import numpy as np

from engine.rewrite.proposal import Job, Wording
from engine.rewrite.rank import Ranker
from engine.rewrite.request import Request
from engine.style.habits import Habits
from engine.style.habits.tally import Tally
from engine.style.profiles import Profile
from engine.text.protect import protect

USUAL, THEIRS = "The bus is late.", "The bus is running late."


class TwoWays:
    version = "test"

    def __init__(self, crowd):
        self.crowd = crowd

    def encode(self, texts):
        return np.array([[0.0, 1.0] if "running" in text else [1.0, 0.0] for text in texts])


def test_what_sets_a_member_apart_outranks_what_everyone_does():
    profile = Profile([], np.array([0.8, 0.6]), [], Habits(Tally()))
    job = Job(Request("g", "m", USUAL), profile, protect(USUAL))

    def best(crowd):
        return Ranker(job, TwoWays(crowd)).wordings([Wording(USUAL), Wording(THEIRS)])[0].text

    assert best(None) == USUAL
    assert best(np.array([[1.0, 0.0]])) == THEIRS
