from contextlib import closing
from dataclasses import replace

import pytest

from engine.llm.endpoint import Endpoint
from engine.ticl.prompt import Example, Mistake, Prompt
from engine.ticl.recipes import RECIPES
from engine.ticl.search import Search, best_of
from tests.scripted_llm import completion

EXAMPLES = [
    Example(task="I will be late.", text="runnin late sry"),
    Example(task="Is anyone available?", text="anyone around rn"),
    Example(task="That was enjoyable.", text="that was sooo fun"),
]
VALIDATION = Example(task="I am going to sleep.", text="ok im off to bed")


@pytest.fixture
def search(engine, failing):
    def run(name="ticl", **changes):
        recipe = replace(RECIPES[name], **changes)
        with closing(Endpoint(engine.settings, engine.store)) as endpoint:
            found = Search(endpoint, "writer", "critic", engine.profiles.encoder, recipe)
            return list(found.checkpoints(Prompt(kind="rewrite").having(*EXAMPLES), [VALIDATION]))

    return run


def trials(llm):
    return [call for call in llm.calls if call.task not in (None, VALIDATION.task)]


def test_the_example_left_out_is_absent_from_its_own_trial(search, llm):
    search(passes=3)
    assert [call.task for call in trials(llm)] == [example.task for example in EXAMPLES] * 3
    for number, call in enumerate(trials(llm)):
        left_out = EXAMPLES[number % 3]
        assert set(call.examples) == {example.text for example in EXAMPLES} - {left_out.text}
        assert left_out.text not in call.everything
        assert call.everything.count(left_out.task) == 1
        assert f"attempt {number - 2}<" not in call.everything  # its own last failure
        assert VALIDATION.text not in call.everything


def test_an_attempt_that_copied_an_example_does_not_give_it_away(search, llm, failing):
    llm.script = lambda call: call.examples[0] if call.task else failing(call)
    last = search(passes=2)[-1].prompt
    assert last.examples[0].mistakes[0].attempt == EXAMPLES[2].text
    for number, call in enumerate(trials(llm)):
        assert EXAMPLES[number % 3].text not in call.everything


def test_failures_and_explanations_accumulate(search, llm):
    last = search(passes=2)[-1].prompt
    assert last.examples[0].mistakes == (
        Mistake(attempt="attempt 1", explanation="Fault of attempt 1."),
        Mistake(attempt="attempt 4", explanation="Fault of attempt 4."),
    )
    assert [call.everything.count("<fault>") for call in trials(llm)] == [0, 1, 2, 2, 3, 4]
    assert {call.body["model"] for call in llm.calls if call.task} == {"writer"}
    assert {call.body["model"] for call in llm.calls if call.form} == {"critic"}


@pytest.mark.parametrize(
    "verdict", [{"same_style": True, "explanation": "Alike."}, "no idea", completion(None)]
)
def test_only_a_failed_attempt_is_attached(search, llm, failing, verdict):
    llm.script = lambda call: verdict if call.form else failing(call)
    assert list(search(passes=1)[-1].prompt.examples) == EXAMPLES


def test_a_repeated_or_perfect_attempt_costs_no_verdict(search, llm, failing):
    llm.script = lambda call: EXAMPLES[0].text if call.task else failing(call)
    last = search(passes=3)[-1].prompt
    assert [len(example.mistakes) for example in last.examples] == [0, 1, 1]
    assert sum(call.form == "Verdict" for call in llm.calls) == 2


def test_an_explanation_that_is_cut_off_keeps_its_whole_sentences(search, llm, failing):
    cut_off = completion('{"same_style": false, "explanation": "Too stiff. The auth', "length")
    llm.script = lambda call: cut_off if call.form else failing(call)
    assert search(passes=1)[-1].prompt.examples[0].mistakes[0].explanation == "Too stiff."


def test_the_best_checkpoint_wins_though_it_is_not_the_last(search, llm, failing):
    def script(call):
        is_best = call.task == VALIDATION.task and call.everything.count("<fault>") == 4
        return VALIDATION.text if is_best else failing(call)

    llm.script = script
    checkpoints = search(passes=3, checkpoint_every=2)
    assert [checkpoint.step for checkpoint in checkpoints] == [0, 2, 4, 6, 8, 9]
    assert (best_of(checkpoints).step, best_of(checkpoints).score) == (4, pytest.approx(1))
    assert best_of(search("no-checkpoints", passes=3)).step == 9


def test_without_explanations_only_the_attempts_are_shown(search, llm):
    search("no-explanations", passes=1)
    assert llm.calls[-1].everything.count("<failed_attempt>") == 3
    assert "Fault" not in llm.calls[-1].everything


def test_without_initial_examples_each_joins_after_its_first_trial(search, llm):
    checkpoints = search("no-initial-examples", passes=2)
    assert [len(call.examples) for call in trials(llm)] == [0, 1, 2, 2, 2, 2]
    assert [len(checkpoint.prompt.examples) for checkpoint in checkpoints] == [3]


def test_few_shot_asks_nothing_and_chain_of_thought_asks_for_a_guide(search, llm):
    assert best_of(search("few-shot")).prompt == Prompt(kind="rewrite").having(*EXAMPLES)
    assert llm.calls == []
    prompt = best_of(search("chain-of-thought")).prompt
    assert [call.tagged("author") for call in llm.calls] == [[e.text for e in EXAMPLES]]
    assert prompt.messages("Hello.", 1000)[0]["content"].endswith("\nGuide 0.")


def test_opro_shows_the_scores_so_far_and_keeps_the_best_instruction(search, llm, failing):
    llm.script = lambda call: (
        VALIDATION.text if call.task and "Guide 1." in call.everything else failing(call)
    )
    assert best_of(search("opro", rounds=3)).prompt.guidance == "Guide 1."
    last_round = [call for call in llm.calls if call.form][-1]
    assert last_round.tagged("instruction") == ["Imitate the author.", "Guide 2.", "Guide 1."]
    assert last_round.everything.endswith("scored 100")
