"""Proximal policy optimisation (Schulman et al. 2017), where an episode is one title."""

from collections.abc import Callable, Sequence
from statistics import fmean

import torch
from torch import Tensor

from engine.training.policy import Policy
from engine.training.recipes import PpoRecipe

# Given each title's place among the prompts, and the titles.
Pay = Callable[[list[int], list[str]], Sequence[float]]


def advantages(rewards: Tensor, values: Tensor, real: Tensor, gamma: float, lam: float) -> Tensor:
    """Generalised advantage estimation. `real` is false after a title's end, where all is 0."""
    values = values * real
    following = torch.nn.functional.pad(values[:, 1:], (0, 1))
    surprises = (rewards + gamma * following - values) * real
    found, running = torch.zeros_like(rewards), torch.zeros_like(rewards[:, 0])
    for step in reversed(range(rewards.shape[1])):
        running = surprises[:, step] + gamma * lam * running
        found[:, step] = running
    return found


def clipped_loss(new: Tensor, old: Tensor, advantage: Tensor, clip: float) -> Tensor:
    """From log-probabilities. Moving a choice's odds further than `clip` earns nothing more."""
    ratio = (new - old).exp()
    return -torch.minimum(ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage).mean()


def divergence(log_chances: Tensor, reference: Tensor, real: Tensor) -> Tensor:
    """Each title's KL from the starting model, in nats, summed over its tokens."""
    return ((log_chances.exp() * (log_chances - reference)).sum(-1) * real).sum(-1)


def chosen(log_chances: Tensor, actions: Tensor) -> Tensor:
    return log_chances.gather(-1, actions[..., None])[..., 0]


def improve(
    policy: Policy,
    optimizer: torch.optim.Optimizer,
    prompts: Sequence[str],
    pay: Pay,
    how: PpoRecipe,
) -> dict[str, float]:
    """One round: sample titles, work out what each token earned, and learn from that."""
    places = torch.arange(len(prompts)).repeat_interleave(how.samples)
    with torch.no_grad():
        context = policy.read(prompts).rows(places)
        actions = policy.write(context)
        real = actions != 0
        log_chances, values = policy.judge(context, actions)
        reference, _ = policy.judge(context, actions, reference=True)
        old = chosen(log_chances, actions)
        paid = torch.tensor(pay(places.tolist(), policy.texts(context, actions))).to(values)

        # Some posts earn more whatever their title, so each title is set against its siblings.
        siblings = paid.view(-1, how.samples)
        scores = (siblings - siblings.mean(dim=1, keepdim=True)).flatten()
        rewards = -how.kl_penalty * (old - chosen(reference, actions)) * real
        rewards[torch.arange(len(actions)), real.sum(dim=1) - 1] += scores
        advantage = advantages(rewards, values, real, how.gamma, how.lam)
        returns = advantage + values
        advantage = (advantage - advantage[real].mean()) / (advantage[real].std() + 1e-8)

    losses, clipped = [], []
    for _ in range(how.epochs):
        for rows in torch.randperm(len(actions)).split(how.batch_size):
            length = int(real[rows].sum(dim=1).max())
            part = rows, slice(length)
            now, valued = policy.judge(context.rows(rows), actions[part])
            counts = real[part]
            new, before = chosen(now, actions[part])[counts], old[part][counts]
            loss = clipped_loss(new, before, advantage[part][counts], how.clip)
            loss = loss + how.value_weight * (valued - returns[part])[counts].square().mean()
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(policy.weights().values(), 1.0)
            optimizer.step()
            losses.append(loss.item())
            clipped.append((((new - before).exp() - 1).abs() > how.clip).float().mean().item())

    return {
        "loss": fmean(losses),
        "reward": paid.mean().item(),
        # Rising fast, the policy is leaving English for what the reward likes.
        "kl": divergence(log_chances, reference, real).mean().item(),
        # Above about 0.3, the steps are too large for the samples that they rest on.
        "clip_fraction": fmean(clipped),
        # Near 0, the titles of a prompt are all alike and nothing more is learned.
        "entropy": -(log_chances.exp() * log_chances).sum(-1)[real].mean().item(),
    }
