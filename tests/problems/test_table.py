import gzip
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from cli.driver import run
from problems.made_up import REPLY

from skill_lsp.problems import download
from skill_lsp.problems.table import MOST_BYTES, TableError, cached_table, open_table

REPLIES = {
    "/whole": (200, REPLY, len(REPLY)),
    "/cut": (200, REPLY[:999], len(REPLY)),
    "/page": (200, b"<html>Just a moment</html>", None),
    "/refused": (200, b'{"status": "FAILED", "comment": "Call limit exceeded"}', None),
    "/empty": (200, b'{"status": "OK", "result": {"problems": []}}', None),
    "/down": (503, b"", 0),
    "/huge": (200, REPLY + b" " * MOST_BYTES, None),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, body, length = REPLIES[self.path]
        self.send_response(status)
        if length is not None:
            self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def address(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
        thread.join()


def test_the_command_fills_the_cache(tmp_path, address):
    assert open_table() == []
    done = run(tmp_path, "problems", "update", "--url", f"{address}/whole")
    assert "Saved 405 problems" in done.stdout
    first = open_table()[0]
    assert (first.id, first.difficulty, first.solvers) == ("1300A", 800, 9000)
    assert first.url == "https://codeforces.com/problemset/problem/1300/A"
    failed = run(tmp_path, "problems", "update", "--url", f"{address}/down", status=1)
    assert "Nothing was changed" in failed.stderr


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("/cut", "broke off"),
        ("/page", "not a reply"),
        ("/refused", "Call limit exceeded"),
        ("/empty", "no problem"),
        ("/down", "503"),
        ("/huge", "larger than the limit"),
    ],
)
def test_a_bad_reply_leaves_the_table_as_it_was(address, path, reason):
    download.update(f"{address}/whole")
    with pytest.raises(TableError, match=reason):
        download.update(address + path)
    assert [each.read_bytes() for each in cached_table().parent.iterdir()] == [REPLY]


def test_a_saved_reply_reads_as_people_save_it(tmp_path):
    saved = {
        "plain.json": REPLY,
        "marked.json": b"\xef\xbb\xbf" + REPLY + b"\r\n",
        "wide.json": REPLY.decode().encode("utf-16"),
        "small.json.gz": gzip.compress(REPLY),
        "framed.json": REPLY.replace(b"1300,", b"1300.0,").replace(b"Old ", b"Old\xc2\xa0"),
        "SMALL.GZ": gzip.compress(REPLY),
        "unpacked.json.gz": REPLY,
    }
    for name, content in saved.items():
        (tmp_path / name).write_bytes(content)
        assert open_table(tmp_path / name) == open_table(tmp_path / "plain.json")
    with pytest.raises(TableError, match=r"missing\.json: No such file"):
        open_table(tmp_path / "missing.json")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"\xef\xbb\xbfcontestId;index;name\r\n1;A;Sum\r\n", "it is not JSON"),
        (b"<html><pre>" + REPLY, "a web page"),
        (REPLY[:999], "cut off or damaged at line 1"),
        (REPLY.replace(b"Old", b"\xc9"), "not UTF-8"),
        (REPLY.replace(b'"name"', b'"title"'), "the field 'name' is missing"),
        (b"[" * 100_000, "nested too deep"),
        (gzip.compress(REPLY)[:99], "gzip data is damaged"),
        (gzip.compress(b" " * (MOST_BYTES + 1), 1), "larger than the limit"),
        (REPLY.replace(b'"problems": [', b'"problems": [' + b"0," * 100_000), "100,000 problems"),
        (REPLY.replace(b"1600", b"1e300"), "1301B has an impossible"),
        (REPLY.replace(b"9000", b"-1"), "1300A has an impossible"),
    ],
    ids=range(11),
)
def test_an_unusable_table_is_refused_with_the_cause(tmp_path, content, reason):
    (tmp_path / "table").write_bytes(content)
    with pytest.raises(TableError, match=reason):
        open_table(tmp_path / "table")
