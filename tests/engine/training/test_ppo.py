import math
from dataclasses import replace
from statistics import fmean

import pytest
import torch

from engine.training.lora import adapted
from engine.training.policy import Policy
from engine.training.ppo import advantages, clipped_loss, divergence, improve
from engine.training.recipes import HEADLINE_RECIPE, PpoRecipe, best_checkpoint
from engine.training.wording import load_flan


def test_advantages_match_a_sum_worked_out_on_paper():
    rewards = torch.tensor([[0.0, -0.1, 1.0], [0.2, 0.5, 9.0]])
    values = torch.tensor([[0.5, 0.4, 0.7], [0.1, 0.3, 9.0]])
    real = torch.tensor([[True, True, True], [True, True, False]])
    # Surprises r + 0.9 V' - V are (-0.14, 0.13, 0.3) and (0.37, 0.2). Each step back is x 0.72.
    expected = [[-0.14 + 0.72 * 0.13 + 0.72**2 * 0.3, 0.13 + 0.72 * 0.3, 0.3], [0.514, 0.2, 0]]
    found = advantages(rewards, values, real, gamma=0.9, lam=0.8)
    torch.testing.assert_close(found, torch.tensor(expected))


def test_the_clip_ends_the_gain_but_never_the_loss():
    ratios, advantage = torch.tensor([1.5, 1.5, 0.5, 0.5, 1.1]), torch.tensor([2, -2, 2, -2, 1.0])
    new = (ratios.log() - 1).requires_grad_()
    loss = clipped_loss(new, torch.full((5,), -1.0), advantage, clip=0.2)
    assert loss.item() == pytest.approx(-(1.2 * 2 - 1.5 * 2 + 0.5 * 2 - 0.8 * 2 + 1.1) / 5)
    loss.backward()
    assert new.grad.tolist() == pytest.approx([0, 3 / 5, -1 / 5, 0, -1.1 / 5])


def test_kl_is_summed_over_a_titles_own_tokens():
    now, then = torch.tensor([[[0.5, 0.5]] * 3]), torch.tensor([[[0.25, 0.75]] * 3])
    kl = divergence(now.log(), then.log(), torch.tensor([[True, True, False]]))
    assert kl.item() == pytest.approx(math.log(2) + math.log(2 / 3))


def test_no_reward_buys_a_checkpoint_that_left_the_real_titles():
    figures = [(0.30, 0.120), (0.32, 0.115), (0.31, 0.125), (0.90, 0.100)]
    checkpoints = [{"merit": merit, "rouge_1": rouge} for merit, rouge in figures]
    assert best_checkpoint(checkpoints) is checkpoints[1]


def learn(tiny_t5, **changes):
    """The toy reward is the share of words with a capital."""
    model, tokenizer = load_flan(tiny_t5, "cpu")
    torch.manual_seed(0)
    adapted(model, HEADLINE_RECIPE, None)
    policy, how = Policy(model, tokenizer, 1.0), replace(PpoRecipe(samples=8), **changes)
    optimizer = torch.optim.Adam(policy.weights().values(), 0.01)

    def pay(_, titles):
        return [fmean(word.istitle() for word in title.split() or [""]) for title in titles]

    return policy, [improve(policy, optimizer, ["one", "and two"], pay, how) for _ in range(16)]


def test_ppo_raises_a_toy_reward_unless_the_kl_penalty_holds_it(tiny_t5, monkeypatch):
    monkeypatch.setattr("engine.training.policy.MAX_TITLE_TOKENS", 4)
    policy, free = learn(tiny_t5, kl_penalty=0)
    _, held = learn(tiny_t5, kl_penalty=2)
    assert free[0]["kl"] == pytest.approx(0, abs=1e-3)
    assert free[-1]["reward"] > free[0]["reward"] + 0.2
    assert held[-1]["kl"] < free[-1]["kl"] / 2
    assert any(one["clip_fraction"] for one in free)
    assert policy.value_head.weight.any()
