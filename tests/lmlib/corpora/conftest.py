"""Stand-ins for both sources: a loopback server, and made-up text in each corpus's format."""

import bz2
import hashlib
import io
import json
import random
import re
import tarfile
import threading
import urllib.request
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lmlib.corpora import conda_map

ARCHIVE_NAME = "nltk_data-1.0-0.tar.bz2"
SENSEVAL = """<corpus lang="en"><instance id="1"><answer instance="1" senseid="HARD1"/><context>
 <wf pos="NNS">owls</wf> <wf pos="VB">wait</wf>
 <s snum="2"/> <wf pos='"'>"</wf> <head> <wf pos="JJ">hard</wf></head> <wf pos="CC">&amp;</wf>
</context></instance></corpus>
"""


@pytest.fixture(scope="session")
def originals():
    """Each corpus's files, by their path inside its folder."""
    brown = {
        f"ca{n:02}": f"\n\n\tThe/at Owl{n}/np ate/vbd 1/2/cd ./.\n\n\tIt/pps slept/vbd ./.\n"
        for n in range(10)
    }
    brown["cats.txt"] = "".join(f"{path} news\n" for path in brown)
    texts = {
        "brown": brown | {"README": "Not part of the text."},
        "reuters": {
            "test/7": "OWLS UP\n  The U.S. Owl index rose 5.93\n  pct. Mice fell\n      Net 3\n",
            "cats.txt": "test/7 owls mice\n",
        },
        "state_union": {"1901-Oak-2.txt": "Friends:\nWe count\nour owls. All is well.\n"},
        "gutenberg": {"oak-owls.txt": "Chapter 1\r\n\r\nMr. Oak saw\r\nan owl. It left.\r\n"},
        "sentence_polarity": {"rt-polarity.neg": "too long . \n", "rt-polarity.pos": "a hoot\n"},
        "movie_reviews": {"pos/cv000_1.txt": "it's a hoot . \nsee it . \n"},
        "conll2000": {"test.txt": "Old JJ B-NP\r\nowls NNS I-NP\r\n\r\nHoot VB B-VP\r\n\r\n"},
        "senseval": {"hard.pos": SENSEVAL},
    }
    return {
        name: {path: text.encode() for path, text in files.items()} for name, files in texts.items()
    }


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        body = server.files.get(self.path)
        if body is None:
            return self.send_error(404)
        wanted = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
        partial = wanted and server.ranges
        if partial:
            body = body[int(wanted[1]) : int(wanted[2]) + 1]
        self.send_response(206 if partial else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            if self.path.endswith((".bz2", ".zip")):
                server.downloads.append(len(body))
                server.downloading.set()
                server.go_on.wait()
            self.wfile.write(body)
        return None

    do_HEAD = do_GET

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    """An empty server that both sources point to, so that no test can reach a real host."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.url = f"http://127.0.0.1:{server.server_port}"
    server.files, server.downloads, server.ranges = {}, [], True
    server.downloading, server.go_on = threading.Event(), threading.Event()
    server.go_on.set()
    server.handle_error = lambda request, address: None  # Clients hang up on purpose.
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("LMKIT_PROFILE", "cpu")
    monkeypatch.setenv("LMKIT_DATA_SOURCE", "conda-forge")
    monkeypatch.setenv("LMKIT_CONDA_CHANNEL", f"{server.url}/channel")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("nltk.downloader.Downloader.DEFAULT_URL", f"{server.url}/index.xml")

    def open_on_this_server(url, **options):
        assert url.startswith(f"{server.url}/")
        return urllib.request.urlopen(url, **options)

    # NLTK's own opener talks to public addresses only, so it is mocked; the downloader is real.
    monkeypatch.setattr("nltk.downloader.urlopen", open_on_this_server)
    yield server
    server.go_on.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def nltk_server(server, originals, monkeypatch):
    packages = []
    for name, files in originals.items():
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            for path, content in files.items():
                archive.writestr(f"{name}/{path}", content)
        data = server.files[f"/{name}.zip"] = buffer.getvalue()
        packages.append(
            f'<package id="{name}" url="{server.url}/{name}.zip" subdir="corpora" unzip="1" '
            f'size="{len(data)}" unzipped_size="{sum(map(len, files.values()))}" '
            f'checksum="{hashlib.md5(data).hexdigest()}" '
            f'sha256_checksum="{hashlib.sha256(data).hexdigest()}"/>'
        )
    index = f"<nltk_data><packages>{''.join(packages)}</packages><collections/></nltk_data>"
    server.files["/index.xml"] = index.encode()
    monkeypatch.setenv("LMKIT_DATA_SOURCE", "nltk")
    return server


@pytest.fixture(scope="session")
def archive(originals):
    """Like the real package: many blocks, with each corpus scattered among other data."""
    members = [(f"{n}/{path}", data) for n in originals for path, data in originals[n].items()]
    members += [(f"other/{n}", random.Random(n).randbytes(250_000)) for n in range(4)]
    random.Random(0).shuffle(members)
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as tar:
        for path, data in members:
            member = tarfile.TarInfo(f"lib/nltk_data/corpora/{path}")
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return bz2.compress(buffer.getvalue(), compresslevel=1)


@pytest.fixture
def channel(server, archive):
    record = {"name": "nltk_data", "version": "1.0", "build": "0", "build_number": 0, "depends": []}
    record |= {"sha256": hashlib.sha256(archive).hexdigest(), "size": len(archive)}
    repodata = {"info": {"subdir": "linux-64"}, "packages": {ARCHIVE_NAME: record}}
    server.archive_path = f"/channel/linux-64/{ARCHIVE_NAME}"
    server.files["/channel/linux-64/repodata.json"] = json.dumps(repodata).encode()
    server.files[server.archive_path] = archive
    return server


@pytest.fixture(scope="session")
def archive_map(archive):
    return conda_map.ArchiveMap.of(archive)


@pytest.fixture
def mapped_channel(channel, archive_map, tmp_path, monkeypatch):
    monkeypatch.setattr(conda_map, "MAP_FILE", tmp_path / "map.json")
    archive_map.save()
    return channel
