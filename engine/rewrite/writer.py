"""A converted Flan-T5, served by CTranslate2."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import ctranslate2
from tokenizers import Tokenizer

from engine.device import WORKERS
from engine.rewrite.proposal import Wording


class Writer:
    def __init__(self, folder: Path, device: str) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._translator = ctranslate2.Translator(
            str(folder), device, inter_threads=WORKERS, intra_threads=1
        )

    def write(
        self, prompts: Iterable[str], beams: int, batch: int, **decoding: Any
    ) -> dict[str, list[Wording]]:
        """Each prompt's beams, best first. `decoding` holds options of `translate_batch`."""
        distinct = list(dict.fromkeys(prompts))
        results = self._translator.translate_batch(
            [self.tokenizer.encode(prompt).tokens for prompt in distinct],
            max_batch_size=min(batch, -(-len(distinct) // WORKERS)),  # so that every worker has one
            beam_size=beams,
            num_hypotheses=beams,
            return_scores=True,
            return_end_token=True,
            **decoding,
        )
        return {
            prompt: [
                Wording("".join(tokens[:-1]).replace("▁", " ").strip(), score)
                for tokens, score in zip(result.hypotheses, result.scores, strict=True)
                if tokens[-1] == "</s>" and "<unk>" not in tokens  # neither cut off nor garbled
            ]
            for prompt, result in zip(distinct, results, strict=True)
        }
