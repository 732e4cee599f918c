"""Text to a vector. Only the worker imports this."""

import os
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from phoenix.store.accents import unaccented

Vector = NDArray[np.float32]

_MOST_TOKENS = 256
_ONE_LANGUAGE = 2_000_000  # bytes of a tokenizer. Those for many languages have 3 MB and more.
_GRAMMAR = 0.35  # in a query, the weight of a token that is in no keyword; a keyword's is at most 1


class Encoder:
    """Each text is run alone: in a batch, an int8 model's rounding would make its vector depend on the others."""

    def __init__(self, weights: Path, tokenizer: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it is read at import
        import onnxruntime
        import tokenizers

        tokenizers.set_max_threads(1)
        editable = tokenizers.Tokenizer.from_file(str(tokenizer))
        editable.padding, editable.truncation = None, tokenizers.Truncation(max_length=_MOST_TOKENS)
        self._tokenizer = editable.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.enable_cpu_mem_arena = 1, False
        self._model = onnxruntime.InferenceSession(str(weights), options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._model.get_inputs()]
        self._is_multilingual = tokenizer.stat().st_size > _ONE_LANGUAGE
        self.name = f"{crc32(weights.read_bytes()):08x}"

    def reads(self, text: str) -> bool:
        """Whether the model knows the script of most of a text. To an English one, all Chinese means the same."""
        foreign = sum(letter.isalpha() and not letter.isascii() for letter in unaccented(text))
        return self._is_multilingual or foreign * 2 <= sum(letter.isalpha() for letter in text) - foreign

    def __call__(self, text: str, keywords: dict[str, float] | None = None) -> Vector:
        """A unit vector. With `keywords`, the tokens of each count by its weight, so that rare words lead."""
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self._model.run(None, {name: given[name] for name in self._inputs})[0][0]
        weights = {
            token: weight
            for word, weight in (keywords or {}).items()
            for token in self._tokenizer.encode(word, add_special_tokens=False).ids
        }
        pooled: Vector = np.array([weights.get(token, _GRAMMAR) for token in ids[0]], np.float32) @ tokens
        return pooled / np.float32(np.linalg.norm(pooled) or 1)
