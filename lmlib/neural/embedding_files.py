"""What `lmkit embed` writes: one array of vectors, and the tokens that they belong to."""

import json
from collections.abc import Callable, Iterable
from itertools import tee
from pathlib import Path
from typing import BinaryIO

import torch
from numpy.lib.format import write_array_header_1_0
from torch import Tensor

from lmlib.atomic import replacing
from lmlib.errors import UserError
from lmlib.neural.embedder import Embedder
from lmlib.words import Word

VECTORS, TOKENS = "vectors.npy", "tokens.jsonl"


@torch.no_grad()
def write_vectors(
    embedder: Embedder, sentences: Iterable[list[Word]], folder: Path, layer: str, mean: bool
) -> tuple[int, ...]:
    """Write a row for each token, or each sentence's `mean`, as they come. Return the shape."""
    pick = _picker(embedder, layer)
    for name in (VECTORS, TOKENS):
        if (folder / name).exists():
            raise UserError(f"{folder / name} is there already. Delete it, or name a new folder.")
    rows, row_shape = 0, tuple(pick(embedder.layers([[]]).vectors[0]).shape[1:])
    to_list, to_embed = tee(sentences)
    with (
        replacing(folder / VECTORS) as vectors_path,
        replacing(folder / TOKENS) as tokens_path,
        vectors_path.open("wb") as vectors,
        tokens_path.open("w", encoding="utf-8", newline="\n") as tokens,
    ):
        _write_header(vectors, (0, *row_shape))
        for words, layers in zip(to_list, embedder.stream(to_embed), strict=True):
            chosen = pick(layers).mean(0, keepdim=True) if mean else pick(layers)
            vectors.write(chosen.cpu().numpy().astype("<f4").tobytes())
            tokens.write(json.dumps(words, ensure_ascii=False) + "\n")
            rows += len(chosen)
        _write_header(vectors, (rows, *row_shape))
    return rows, *row_shape


def _picker(embedder: Embedder, layer: str) -> Callable[[Tensor], Tensor]:
    numbers = list(map(str, range(embedder.layer_count)))
    if layer in numbers:
        return lambda layers: layers[:, int(layer)]
    if layer not in ("mix", "all"):
        raise UserError(f"There is no layer '{layer}'. Choose from {', '.join(numbers)}, mix, all.")
    return embedder.mix if layer == "mix" else lambda layers: layers


def _write_header(file: BinaryIO, shape: tuple[int, ...]) -> None:
    """NumPy pads a header so that the first axis can grow without moving the data."""
    file.seek(0)
    write_array_header_1_0(file, {"descr": "<f4", "fortran_order": False, "shape": shape})
