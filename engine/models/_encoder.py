"""The local sentence encoder. Its libraries are imported when it is first made."""

import os
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from attrs import frozen

from turnchart.engine._errors import TurnchartError

MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
_SENTENCES_KEPT = 1000  # of about 20 kB each


@frozen(eq=False)
class Encoding:
    vector: Any
    """What the sentence means: a numpy array of length 1."""
    tokens: Any
    """What each of its tokens adds to that: one such array a row."""


Encode = Callable[[str], Encoding]


class Encoder:
    """Reads the model from the folder `TURNCHART_ENCODER`, or else from Hugging Face's cache, fetching it once.

    Raises TurnchartError, saying what to do, if the `meaning` extra or the model's files are missing.
    """

    def __init__(self, *, download: bool = True) -> None:
        try:
            self.encode = _load(os.environ.get("TURNCHART_ENCODER"), download)
        except ImportError as error:
            raise TurnchartError(
                f"Matching by meaning needs {error.name}. Install turnchart with its `meaning` extra."
            ) from error


@cache
def _load(folder: str | None, download: bool) -> Encode:
    import numpy
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    # One thread: a sentence is too little work to share out, and a pool would not survive a fork.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    try:
        weights, vocabulary = (
            Path(folder, name)
            if folder
            else hf_hub_download(MODEL, name, revision=REVISION, local_files_only=not download)
            for name in _FILES
        )
        tokenizer, session = Tokenizer.from_file(str(vocabulary)), onnxruntime.InferenceSession(str(weights), options)
    except Exception as error:  # Each of the three libraries has errors of its own, and some are bare.
        raise TurnchartError(
            f"Cannot load the sentence encoder from {folder or 'huggingface.co'} ({type(error).__name__}). "
            f"It is fetched once, or set TURNCHART_ENCODER to a folder with {' and '.join(_FILES)} of {MODEL}."
        ) from error
    tokenizer.no_padding()

    @lru_cache(maxsize=_SENTENCES_KEPT)
    def encode(text: str) -> Encoding:
        row = numpy.array([tokenizer.encode(text).ids], dtype=numpy.int64)
        inputs = {"input_ids": row, "attention_mask": numpy.ones_like(row), "token_type_ids": numpy.zeros_like(row)}
        tokens = session.run(None, inputs)[0][0]
        mean = tokens.mean(axis=0)
        return Encoding(unit(mean), unit(tokens - mean))

    return encode


def unit(vectors: Any) -> Any:
    return vectors / (vectors**2).sum(axis=-1, keepdims=True) ** 0.5
