"""Train a Flan-T5 adapter on prompts and targets."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from engine.errors import LikemeError
from engine.rewrite.shortlist import shortlist_ids, taught_words
from engine.training.corpus import rewording_pairs
from engine.training.lora import (
    PLAIN_RUN,
    fast_precision,
    has_bf16,
    similar_length_batches,
    train_lora,
)
from engine.training.recipes import WORDING_RECIPE, Recipe, Run
from engine.training.wording_pairs import Pair

MAX_TOKENS = 512
# Activations take about 0.4 MB a token, and on a CPU the bot needs that memory too.
CPU_TOKENS_AT_ONCE = 500
Tokenised = tuple[list[int], list[int]]


def training_device(wanted: str) -> str:
    if wanted == "cuda" and not torch.cuda.is_available():
        raise LikemeError(
            "LIKEME_DEVICE is cuda, but torch sees no GPU. Install its CUDA build, or unset that."
        )
    return "cuda" if wanted != "cpu" and torch.cuda.is_available() else "cpu"


def load_flan(base: str, device: str) -> tuple[Any, Any]:
    tokenizer = AutoTokenizer.from_pretrained(base, truncation_side="left")  # the request is last
    # The same function as the model's own "gelu_new", in one kernel and not eight.
    model = AutoModelForSeq2SeqLM.from_pretrained(base, dense_act_fn="gelu_pytorch_tanh").to(device)
    return model, tokenizer


def train_wording(
    base: str,
    pairs: Sequence[Pair],
    output: Path,
    recipe: Recipe = WORDING_RECIPE,
    run: Run = PLAIN_RUN,
) -> list[float]:
    device = training_device(run.device)
    model, tokenizer = load_flan(base, device)
    if recipe.rank and has_bf16(device):
        _freeze_in_bf16(model)
    taught = taught_words(rewording_pairs())
    shortlist = torch.tensor(shortlist_ids(tokenizer.backend_tokenizer, taught), device=device)

    def padded(rows: list[list[int]]) -> Any:
        return pad_sequence([torch.tensor(row) for row in rows], batch_first=True).to(device)

    @fast_precision(device)
    def loss_of(batch: list[Tokenised]) -> Any:
        prompts = padded([prompt for prompt, _ in batch])
        targets = padded([[0, *target] for _, target in batch])
        present = prompts != 0
        states = model.decoder(
            input_ids=targets[:, :-1],
            encoder_hidden_states=model.encoder(prompts, present).last_hidden_state,
            encoder_attention_mask=present,
            use_cache=False,
        ).last_hidden_state
        real = targets[:, 1:] != 0
        if not recipe.rank:
            logits = model.lm_head(states[real])
            return torch.nn.functional.cross_entropy(logits, targets[:, 1:][real])
        # As in serving, only the shortlist and the prompt's own tokens compete.
        allowed = torch.cat([shortlist, prompts.flatten(), targets.flatten()]).unique()
        logits = states[real] @ model.lm_head.weight[allowed].T
        expected = torch.searchsorted(allowed, targets[:, 1:][real])
        return torch.nn.functional.cross_entropy(logits, expected)

    def tokenised(pair: Pair) -> Tokenised:
        """One by one: all at once, a large server's pairs would take hundreds of MB."""
        prompt, target = tokenizer(list(pair), truncation=True, max_length=MAX_TOKENS).input_ids
        return prompt, target

    batches = similar_length_batches(
        list(map(tokenised, pairs)),
        lambda pair: len(pair[0]) // 6 * 1000 + len(pair[1]),
        recipe.batch_size,
    )
    fitting = _fitting_on_a_cpu if device == "cpu" else len
    return train_lora(model, recipe, batches, loss_of, output, run, fitting)


def _freeze_in_bf16(model: Any) -> None:
    """Each step would make this copy anyway. Copying the rest too lets the mapped file go."""
    for layer in model.modules():
        if isinstance(layer, torch.nn.Linear):
            layer.bfloat16()
    for weight in model.parameters():
        if weight.dtype != torch.bfloat16:
            weight.data = weight.data.clone()


def _fitting_on_a_cpu(batch: list[Tokenised]) -> int:
    padded_length = sum(max(map(len, side)) for side in zip(*batch, strict=True))
    parts = ceil(len(batch) * padded_length / CPU_TOKENS_AT_ONCE)
    return ceil(len(batch) / parts)
