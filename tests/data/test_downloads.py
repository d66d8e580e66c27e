"""Downloads, from a server on loopback."""

import hashlib
import http.server
import threading
import zipfile
from functools import partial

import pytest

from skewlab.data.downloads import fetch, rows_digest
from skewlab.data.errors import Refusal
from skewlab.runs.loading import load_dataset
from skewlab.runs.paths import cache_folder

CONTENT = b"@relation r\n@attribute x real\n@attribute Class {a,b}\n@data\n1.5,a\n2.0,b\n3.5,a\n"


class Handler(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path == "/busy" and len(self.server.asked) == 1:
            return self.send_error(503)
        if self.path == "/busy" and len(self.server.asked) == 3:
            self.path = "/good"
        if self.path not in ("/cut", "/busy"):
            return super().do_GET()
        self.send_response(200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        return self.wfile.write(CONTENT[:-6])

    def log_message(self, *message):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.delenv("SKEWLAB_DATA", raising=False)
    monkeypatch.setattr("skewlab.data.downloads.RETRY_WAITS", (0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "good").write_bytes(CONTENT)
    (tmp_path / "bad").write_bytes(CONTENT.replace(b"2.0", b"2.1"))
    (tmp_path / "respaced").write_bytes(CONTENT.replace(b"@data", b"@inputs x\n@data").replace(b"2.0,", b"2, "))
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("in/set.dat", CONTENT)
    with http.server.HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def source(server, *names):
    urls = [{"url": f"http://127.0.0.1:{server.server_port}/{name}"} for name in names]
    return {"file": "toy/set.dat", "sha256": hashlib.sha256(CONTENT).hexdigest(), "urls": urls}


def cached_files():
    return [path for path in cache_folder().rglob("*") if path.is_file()]


def test_a_set_is_downloaded_once(server):
    config = {"name": "toy", "sources": [source(server, "good", "bad")]}
    assert load_dataset(config).features["x"].tolist() == load_dataset(config).features["x"].tolist() == [1.5, 2, 3.5]
    assert server.asked == ["/good"]
    assert cached_files() == [cache_folder() / "data/toy/set.dat"]


@pytest.mark.parametrize(("publisher", "attempts"), [("gone", 1), ("bad", 1), ("cut", 3)])
def test_the_pinned_copy_stands_in_for_the_publisher(server, publisher, attempts):
    wanted = source(server, publisher, "all.zip")
    wanted["urls"][1]["member"] = "in/set.dat"
    assert fetch(wanted).read_bytes() == CONTENT
    assert server.asked == [f"/{publisher}"] * attempts + ["/all.zip"]


def test_a_busy_server_and_a_broken_connection_are_tried_again(server):
    assert fetch(source(server, "busy")).read_bytes() == CONTENT
    assert server.asked == ["/busy"] * 3


def test_rows_are_verified_where_the_bytes_may_differ(server, tmp_path):
    with pytest.raises(Refusal, match="wrong checksum"):
        fetch(source(server, "respaced"))
    wanted = source(server, "bad", "respaced") | {"rows_sha256": rows_digest(tmp_path / "good")}
    assert fetch(wanted).read_bytes() == fetch(wanted).read_bytes() == (tmp_path / "respaced").read_bytes()


@pytest.mark.parametrize(("name", "reason"), [("gone", "404"), ("bad", "wrong checksum"), ("cut", "Error")])
def test_a_failure_gives_the_url_and_the_place_and_leaves_nothing(server, name, reason):
    wanted = source(server, name)
    with pytest.raises(Refusal, match=reason) as refusal:
        fetch(wanted)
    assert wanted["urls"][0]["url"] in str(refusal.value)
    assert str(cache_folder() / "data/toy/set.dat") in str(refusal.value)
    assert cached_files() == []


def test_the_data_folder_is_read_in_place_verified_and_never_written(server, tmp_path, monkeypatch):
    local = tmp_path / "mine/toy/set.dat"
    local.parent.mkdir(parents=True)
    monkeypatch.setenv("SKEWLAB_DATA", str(tmp_path / "mine"))
    assert fetch(source(server, "good")).is_relative_to(cache_folder())
    assert not local.exists()
    local.write_bytes(CONTENT)
    assert fetch(source(server, "good")) == local
    local.write_bytes(CONTENT + b"4.5,b\n")
    with pytest.raises(Refusal, match=r"set\.dat has a wrong checksum.*/good"):
        fetch(source(server, "good"))
    assert server.asked == ["/good"]
