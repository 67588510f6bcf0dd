"""Read part of a bzip2 file. Its blocks are independent, but start at any bit of a byte."""

import bz2
from collections.abc import Iterator
from itertools import pairwise

_BLOCK_MAGIC = 0x314159265359
_END_MAGIC = 0x177245385090
_HEADER = b"BZh9"


def byte_range(first_bit: int, end_bit: int) -> slice:
    """The bytes that hold these bits."""
    return slice(first_bit // 8, -(-end_bit // 8))


def decompress(data: bytes, first_bit: int, end_bit: int) -> bytes:
    """Unpack a run of whole blocks. `data` is the file's `byte_range(first_bit, end_bit)`."""
    length = end_bit - first_bit
    bits = (int.from_bytes(data) >> (-end_bit % 8)) & ((1 << length) - 1)
    aligned = (bits << (-length % 8)).to_bytes(-(-length // 8))
    decompressor = bz2.BZ2Decompressor()
    pieces = [decompressor.decompress(_HEADER + aligned)]
    # With no end-of-stream marker to run up to, the last block comes out a buffer at a time.
    while piece := decompressor.decompress(b""):
        pieces.append(piece)
    return b"".join(pieces)


def blocks(archive: bytes) -> list[tuple[int, int]]:
    """The first bit and the end bit of each block."""
    starts = set(_find(archive, _BLOCK_MAGIC))
    edges = sorted(starts.union(_find(archive, _END_MAGIC)))
    return [(first, end) for first, end in pairwise(edges) if first in starts]


def _find(archive: bytes, magic: int) -> Iterator[int]:
    for shift in range(8):
        # At any shift, five whole bytes of the 48-bit marker can be searched for directly.
        middle = (magic << (8 - shift)).to_bytes(7)[1:6]
        position = archive.find(middle, 1)
        while position != -1:
            window = int.from_bytes(archive[position - 1 : position + 6].ljust(7, b"\0"))
            if (window >> (8 - shift)) & ((1 << 48) - 1) == magic:
                yield 8 * (position - 1) + shift
            position = archive.find(middle, position + 1)
