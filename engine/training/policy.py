"""Flan-T5 as PPO's policy, with a value head and a frozen copy of where it started."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import torch
from torch import Tensor

from engine.headline.flan import MAX_PROMPT_TOKENS, MAX_TITLE_TOKENS, REPETITION_PENALTY
from engine.rewrite.shortlist import shortlist_ids
from engine.training.lora import fast_precision


class Context(NamedTuple):
    """Prompts as the encoder read them."""

    states: Tensor
    present: Tensor
    allowed: Tensor  # the ids that any of them may write
    barred: Tensor  # as in serving, a prompt has only the shortlist and its own tokens

    def rows(self, rows: Tensor) -> Context:
        return Context(self.states[rows], self.present[rows], self.allowed, self.barred[rows])


class Policy:
    """Only the decoder's adapter learns, so one reading of a prompt serves every pass over it.

    An action is a place in `Context.allowed`. Padding and the end mark, ids 0 and 1, keep theirs.
    """

    def __init__(self, model: Any, tokenizer: Any, temperature: float) -> None:
        self._model, self._tokenizer, self._temperature = model, tokenizer, temperature
        self._device = model.device
        self._shortlist = [1, *shortlist_ids(tokenizer.backend_tokenizer)]
        model.encoder.requires_grad_(False)
        self._reference = deepcopy(model.decoder).requires_grad_(False)
        self.value_head = torch.nn.Linear(model.config.d_model, 1).to(self._device)
        torch.nn.init.zeros_(self.value_head.weight)
        torch.nn.init.zeros_(self.value_head.bias)

    def weights(self) -> dict[str, torch.nn.Parameter]:
        named = [*self._model.named_parameters(), *self.value_head.named_parameters("value_head")]
        return {name: weight for name, weight in named if weight.requires_grad}

    @torch.no_grad()
    def read(self, prompts: Sequence[str]) -> Context:
        batch = self._tokenizer(
            list(prompts),
            padding=True,
            truncation=True,
            max_length=MAX_PROMPT_TOKENS,
            return_tensors="pt",
        ).to(self._device)
        spellings = [f"{prompt} {prompt.lower()} {prompt.title()}" for prompt in prompts]
        own = self._tokenizer(spellings, verbose=False).input_ids
        allowed = torch.tensor(sorted({0, *self._shortlist}.union(*own)))
        usable = [{*self._shortlist, *row} - {self._tokenizer.unk_token_id} for row in own]
        barred = torch.stack([~torch.isin(allowed, torch.tensor([*row])) for row in usable])
        with fast_precision(self._device.type):
            states = self._model.encoder(batch.input_ids, batch.attention_mask).last_hidden_state
        return Context(
            states, batch.attention_mask, allowed.to(self._device), barred.to(self._device)
        )

    @torch.no_grad()
    def write(self, context: Context, *, likeliest: bool = False) -> Tensor:
        """Actions, with zeros after the end mark."""
        actions = [torch.zeros(len(context.states), dtype=torch.long, device=self._device)]
        ended, cache, used = actions[0].bool(), None, torch.zeros_like(context.barred[:, None])
        with fast_precision(self._device.type):
            head = self._model.lm_head.weight[context.allowed].to(context.states.dtype)
            while not ended.all() and len(actions) <= MAX_TITLE_TOKENS:
                output = self._decode(self._model.decoder, context, actions[-1][:, None], cache)
                used.scatter_(2, actions[-1][:, None, None], value=True)
                chances = self._log_chances(output.last_hidden_state, head, context, used)[
                    :, 0
                ].exp()
                action = chances.argmax(-1) if likeliest else torch.multinomial(chances, 1)[:, 0]
                actions.append(action.masked_fill(ended, 0))
                ended, cache = ended | (action == 1), output.past_key_values
        return torch.stack(actions[1:], dim=1)

    def texts(self, context: Context, actions: Tensor) -> list[str]:
        ids = context.allowed[actions].tolist()
        return list(self._tokenizer.batch_decode(ids, skip_special_tokens=True))

    def judge(
        self, context: Context, actions: Tensor, *, reference: bool = False
    ) -> tuple[Tensor, Tensor]:
        """Before each action: the log-probability of every choice, and the value of the state."""
        decoder = self._reference if reference else self._model.decoder
        with fast_precision(self._device.type):
            shifted = torch.nn.functional.pad(actions[:, :-1], (1, 0))
            states = self._decode(decoder, context, shifted, None).last_hidden_state
            used = torch.nn.functional.one_hot(shifted, len(context.allowed)).cumsum(dim=1) > 0
            head = self._model.lm_head.weight[context.allowed]
            log_chances = self._log_chances(states, head, context, used)
        # Detached, or the value's error would pull the few adapted weights from their task.
        return log_chances, self.value_head(states.detach().float())[..., 0]

    def _decode(self, decoder: Any, context: Context, actions: Tensor, cache: Any) -> Any:
        return decoder(
            input_ids=context.allowed[actions],
            encoder_hidden_states=context.states,
            encoder_attention_mask=context.present,
            cache=cache,
            use_cache=actions.shape[1] == 1,
        )

    def _log_chances(self, states: Tensor, head: Tensor, context: Context, used: Tensor) -> Tensor:
        logits = (states @ head.T).float()
        # Serving's penalty too, or PPO would spend itself on a fault that is never served.
        lowered = torch.minimum(logits * REPETITION_PENALTY, logits / REPETITION_PENALTY)
        logits = torch.where(used, lowered, logits) / self._temperature
        return logits.masked_fill(context.barred[:, None], -1e4).log_softmax(-1)
