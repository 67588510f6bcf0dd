"""Get corpora from conda-forge's nltk_data package. It needs no conda, and keeps no archive."""

import asyncio
import bz2
import hashlib
import os
import tarfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from typing import IO, Any, Final, cast
from urllib.request import Request, urlopen

from rattler import Client, Gateway
from rattler.exceptions import GatewayError, InvalidChannelError

from lmlib.corpora.conda_archive import read_files
from lmlib.corpora.conda_map import ArchiveMap, Span
from lmlib.corpora.deadline import STALL_SECONDS, within
from lmlib.corpora.errors import SourceError
from lmlib.corpora.progress import progress_bar, say
from lmlib.corpora.readers import Files

INDEX_SECONDS = 20
_PACKAGE = "nltk_data"
# The package holds only data, so this platform's build serves them all.
_PLATFORM: Final = "linux-64"
_CHUNK_BYTES = 1 << 16
_FAILURES = (OSError, EOFError, HTTPException, tarfile.TarError, GatewayError, InvalidChannelError)


@dataclass(frozen=True)
class _Package:
    url: str
    sha256: str
    size: int


class _NoRangesError(Exception):
    """The server sends whole files only."""


class _Download:
    """A response that shows its progress and hashes what is read from it."""

    def __init__(self, response: IO[bytes], bar: Any) -> None:
        self._response = response
        self._bar = bar
        self._digest = hashlib.sha256()

    def read(self, size: int = _CHUNK_BYTES) -> bytes:
        data = self._response.read(size)
        self._digest.update(data)
        self._bar.update(len(data))
        return data

    def finish(self, sha256: str) -> bytes:
        """The unread rest, once the whole is known to have this checksum."""
        rest = b"".join(iter(self.read, b""))
        if self._digest.hexdigest() != sha256:
            raise SourceError("the download is incomplete or damaged: its SHA-256 is wrong")
        return rest


def download(names: Sequence[str], scratch: Path) -> Iterator[tuple[str, Files]]:
    archive_map = ArchiveMap.load()
    try:
        package = within(INDEX_SECONDS, lambda: _resolve(archive_map.sha256, scratch))
        if package.sha256 == archive_map.sha256 and all(map(archive_map.covers, names)):
            try:
                for name in names:
                    yield name, _read_spans(package, name, archive_map.spans[name])
                return
            except _NoRangesError:
                say("This server cannot send part of a file.")
        yield from _read_whole(package).items()
    except _FAILURES as error:
        raise SourceError(error) from error


def _resolve(preferred_sha256: str, scratch: Path) -> _Package:
    """The build that the map describes if the channel still has it, and otherwise the newest."""
    channel = os.environ.get("LMKIT_CONDA_CHANNEL") or "conda-forge"
    gateway = Gateway(cache_dir=scratch / "repodata", client=Client(timeout=INDEX_SECONDS))
    found = asyncio.run(gateway.query([channel], [_PLATFORM], [_PACKAGE], recursive=False))
    records = [record for records in found for record in records]
    packages = [
        _Package(record.url, record.sha256.hex(), record.size or 0)
        for record in sorted(records, key=lambda record: (record.version, record.build_number))
        if record.sha256 and record.url.endswith(".tar.bz2")
    ]
    if not packages:
        raise SourceError(f"the channel lists no {_PACKAGE} archive")
    return next((p for p in packages if p.sha256 == preferred_sha256), packages[-1])


def _open(url: str, **headers: str) -> Any:
    # Some servers turn away urllib's default agent.
    return urlopen(Request(url, headers={"User-Agent": "lmkit", **headers}), timeout=STALL_SECONDS)


def _read_spans(package: _Package, name: str, spans: Sequence[Span]) -> Files:
    files: dict[str, bytes] = {}
    with progress_bar(name, sum(span.size for span in spans)) as bar:
        for span in spans:
            wanted = span.byte_range
            with _open(package.url, Range=f"bytes={wanted.start}-{wanted.stop - 1}") as response:
                if response.status != HTTPStatus.PARTIAL_CONTENT:
                    raise _NoRangesError
                data = _Download(response, bar).finish(span.sha256)
            files |= read_files(span.unpack(data))[name]
    return files


def _read_whole(package: _Package) -> dict[str, dict[str, bytes]]:
    """Every corpus in the catalogue, since one costs as much as all."""
    say(f"Reading the whole {_PACKAGE} package, which takes a few minutes. It is not kept.")
    with _open(package.url) as response, progress_bar(_PACKAGE, package.size) as bar:
        stream = _Download(response, bar)
        with bz2.open(cast("IO[bytes]", stream)) as tar:
            found = read_files(tar)
        stream.finish(package.sha256)
    return found
