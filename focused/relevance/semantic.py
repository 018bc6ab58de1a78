"""Sentence embeddings from a small ONNX model: the `semantic` extra."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from focused.errors import InputError
from focused.relevance.digest import MEANING_SIZE
from focused.relevance.vocabulary import Array

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

_MODEL_FILES = (
    "onnx/model_quantized.onnx",
    "onnx/model.onnx",
    "model_quantized.onnx",
    "model.onnx",
)
_MAX_TOKENS = 64
_MAX_CACHED = 30_000
_MAX_CACHED_LENGTH = 100


class Embedder:
    def __init__(self, name: str) -> None:
        """`name` is a folder, a model on Hugging Face, or "true" for the default one."""
        try:
            import onnxruntime
            import tokenizers
        except ImportError as error:
            raise InputError("semantic needs its extra: pip install '.[semantic]'") from error
        if name.lower() in ("1", "true", "yes", "on", "default"):
            name = DEFAULT_MODEL
        model, tokenizer = _locate(name, _MODEL_FILES), _locate(name, ("tokenizer.json",))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._cache: dict[str, Array] = {"": np.zeros(MEANING_SIZE, np.float16)}
        try:
            self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
            self._tokenizer = _unpadded(tokenizers, tokenizer)
            self.embed(["a trial"])
        except Exception as error:  # both libraries raise plain Exceptions
            cause = str(error).partition("\n")[0]
            raise InputError(f"cannot use the embedding model {name}: {cause}") from error

    def embed(self, texts: Sequence[str]) -> Array:
        """A unit vector for each text, and zeros for an empty one."""
        texts = [text[:1000].encode("utf-8", "replace").decode() for text in texts]
        found = {text: self._cache[text] for text in texts if text in self._cache}
        by_length: dict[int, dict[str, list[int]]] = {}  # batches that need no padding
        for text in dict.fromkeys(texts):
            if text not in found:
                ids = self._tokenizer.encode(text).ids
                by_length.setdefault(len(ids), {})[text] = ids
        for batch in by_length.values():
            found.update(zip(batch, self._run(np.array(list(batch.values()))), strict=True))
        if len(self._cache) > _MAX_CACHED:
            self._cache = {"": self._cache[""]}
        self._cache.update(item for item in found.items() if len(item[0]) <= _MAX_CACHED_LENGTH)
        return np.array([found[text] for text in texts])

    def _run(self, ids: Array) -> Array:
        inputs = {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids}
        feed = {wanted.name: inputs[wanted.name] for wanted in self._session.get_inputs()}
        output = self._session.run(None, feed)[0]
        pooled = output.mean(axis=1) if output.ndim == 3 else output
        # Models differ in width. Adding a wide vector's slices keeps its angles roughly.
        padded = np.pad(pooled, ((0, 0), (0, -pooled.shape[1] % MEANING_SIZE)))
        vectors = padded.reshape(len(ids), -1, MEANING_SIZE).sum(axis=1)
        unit: Array = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
        return unit.astype(np.float16)


def _unpadded(tokenizers: Any, path: str) -> Any:
    tokenizer = tokenizers.Tokenizer.from_file(path)
    if hasattr(tokenizer, "compile"):  # from version 1.0
        tokenizer.padding = None
        tokenizer.truncation = tokenizers.Truncation(max_length=_MAX_TOKENS)
        return tokenizer.compile()
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MAX_TOKENS)
    return tokenizer


def _locate(name: str, files: Sequence[str]) -> str:
    """The first of the files that the folder, the download cache or Hugging Face has."""
    folder = Path(name).expanduser()
    if folder.is_dir() or name.startswith((".", "/", "~")):
        for file in files:
            if (folder / file).is_file():
                return str(folder / file)
        raise InputError(f"the embedding model's folder {name} has no {files[-1]}")
    from huggingface_hub import hf_hub_download

    cause = ""
    for cached_only in (True, False):
        for file in files:
            try:
                return str(hf_hub_download(name, file, local_files_only=cached_only))
            except Exception as error:  # the hub's errors, and its HTTP client's
                cause = str(error).partition("\n")[0]
    raise InputError(f"cannot fetch {files[-1]} of the embedding model {name}: {cause}")
