"""Train a Flan-T5 adapter on prompts and targets."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from engine.rewrite.shortlist import shortlist_ids
from engine.training.lora import Recipe, similar_length_batches, train_lora
from engine.training.wording_pairs import Pair

RECIPE = Recipe(
    rank=24,
    modules=("q", "k", "v", "o", "wi_0", "wi_1", "wo"),
    learning_rate=1e-3,
    batch_size=24,
)
Tokenised = tuple[list[int], list[int]]


def train_wording(base: str, pairs: Sequence[Pair], output: Path) -> list[float]:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    tokenizer = AutoTokenizer.from_pretrained(base)
    # The same function as the model's own "gelu_new", in one kernel and not eight.
    model = AutoModelForSeq2SeqLM.from_pretrained(base, dense_act_fn="gelu_pytorch_tanh").to(device)
    shortlist = torch.tensor(shortlist_ids(tokenizer.backend_tokenizer), device=device)

    def padded(rows: list[list[int]]) -> Any:
        return pad_sequence([torch.tensor(row) for row in rows], batch_first=True).to(device)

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
        # As in serving, only the shortlist and the prompt's own tokens compete.
        allowed = torch.cat([shortlist, prompts.flatten(), targets.flatten()]).unique()
        real = targets[:, 1:] != 0
        logits = states[real] @ model.lm_head.weight[allowed].T
        expected = torch.searchsorted(allowed, targets[:, 1:][real])
        return torch.nn.functional.cross_entropy(logits, expected)

    prompts, targets = (tokenizer(list(texts)).input_ids for texts in zip(*pairs, strict=True))
    batches = similar_length_batches(
        list(zip(prompts, targets, strict=True)),
        lambda pair: len(pair[0]) // 6 * 1000 + len(pair[1]),
        RECIPE.batch_size,
    )
    return train_lora(model, RECIPE, batches, loss_of, output)
