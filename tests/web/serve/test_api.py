"""`mmgrade serve` as a script uses it."""

import http.client
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from packing import zipped
from support import ROOT, mmgrade, solution, without, write_files

from grader.web.serve import limits
from grader.web.serve.handout import load_handout

ANSWERS = "1. 16 times\n2. 1:1\n"


def post(server, files, path="api/check", **options):
    uploads = [("upload", (name, content)) for name, content in files.items()]
    return httpx.post(server.url + path, files=uploads, timeout=300, trust_env=False, **options)


def test_it_answers_with_what_check_writes_in_the_hand_out_and_keeps_nothing(server, tmp_path):
    files = solution() | {
        "answers.txt": ANSWERS,
        "rubric.yaml": "extends: tiled",
        "my-own-notes.md": "a private remark",
    }
    reply = post(server, files)
    assert mmgrade("starter", tmp_path / "handout", "--rubric", server.rubric).returncode == 0
    options = ("--rubric", tmp_path / "handout" / "rubric.yaml", "--device", "cpu", "--out", tmp_path / "out")
    mmgrade("check", write_files(tmp_path / "upload", files), *options)
    assert reply.content == (tmp_path / "out" / "result.json").read_bytes()
    assert (reply.json()["score"], reply.json()["max_score"], reply.json()["self_check"]) == (65, 65, True)
    kept = b"".join(path.read_bytes() for path in server.scratch.rglob("*") if path.is_file())
    assert b"a private remark" not in kept and b"MatrixMulOnDevice" not in kept


def test_the_server_holds_no_secret(server):
    held = repr(load_handout(str(server.rubric)))
    assert "MatrixMulKernel" in held
    assert not [secret for secret in ("swordfish", "33:32", "sum += M.elements") if secret in held]


def test_students_who_check_at_once_each_get_their_own_result(server):
    def check(number):
        archive = zipped({"answers.txt": f"1. {700 + number} times".encode()})
        return post(server, {f"student-{number}.zip": archive})

    with ThreadPoolExecutor(4) as students:
        replies = list(students.map(check, range(4)))
    for number, reply in enumerate(replies):
        assert reply.json()["student"] == f"student-{number}"
        assert [other for other in range(4) if f"{700 + other} times" in reply.text] == [number]


@pytest.mark.parametrize("fault", ["raise", "die"])
def test_our_own_failure_is_no_score_and_the_next_student_is_served(server, fault):
    (server.faults / f"unlucky-{fault}.{fault}").touch()
    reply = post(server, {f"unlucky-{fault}.zip": b"damaged"})
    assert reply.status_code == 500 and "not your mistake" in reply.json()["detail"]
    findings = post(server, {"next.zip": b"damaged"}).json()["findings"]
    assert findings[0]["code"] == "bad-upload"


def test_odd_file_names_stay_inside_the_upload(server):
    names = ["../../up.txt", "/top.txt", "twice", "twice/inner.txt", "n" * 300 + ".txt"]
    files = post(server, dict.fromkeys(names, b"text")).json()["details"]["files"]
    assert sorted(files) == sorted(["up.txt", "top.txt", *names[2:]])


@pytest.mark.parametrize(
    ("request_options", "said"),
    [
        ({"json": {}}, "multipart field named `upload`"),
        ({"files": {"file": b"x"}}, "holds no file"),
        ({"files": {"upload": (None, b"x")}}, "has no file name"),
        ({"content": b"x", "headers": {"content-type": "multipart/form-data; boundary=b"}}, "cannot be read"),
        ({"files": [("upload", (f"{n}.txt", b"")) for n in range(limits.UPLOAD_FILES + 1)]}, "Too many files"),
    ],
)
def test_a_wrong_request_is_told_why(server, request_options, said):
    reply = httpx.post(server.url + "api/check", timeout=300, trust_env=False, **request_options)
    assert reply.status_code == 400 and said in reply.json()["detail"]


def test_a_large_upload_is_refused_before_it_is_sent_or_as_soon_as_it_passes_the_limit(server):
    form = {"content-type": "multipart/form-data; boundary=b"}
    connection = http.client.HTTPConnection(httpx.URL(server.url).netloc.decode(), timeout=60)
    connection.request("POST", "/api/check", headers=form | {"content-length": str(10**10)})
    assert json.load(connection.getresponse()) == {"detail": "The upload is larger than the limit of 20 MB."}
    connection.close()
    chunks = (bytes(limits.UPLOAD_BYTES // 10) for _ in range(11))
    reply = httpx.post(server.url + "api/check", content=chunks, headers=form, timeout=60, trust_env=False)
    assert reply.status_code == 413


def test_a_host_is_refused_on_a_weak_sandbox():
    command = [*without("Landlock"), sys.executable, "-m", "grader", "serve", "--host", "127.0.0.1", "--port", "0"]
    refused = subprocess.run(command, capture_output=True, text=True, timeout=60, cwd=ROOT)
    assert refused.returncode == 2 and "lacks Landlock" in refused.stderr


def test_other_commands_do_not_load_the_server():
    script = "import sys, grader.cli.app; print({'fastapi', 'uvicorn', 'starlette'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
