"""The recipe in docs/serve.md, with the real nginx and OAuth2 Proxy. Only its names, ports and folder are changed."""

import os
import re
import shutil
import signal
import socket
import subprocess
import textwrap
import time
from contextlib import ExitStack, contextmanager, suppress

import httpx
import pytest
from mock_issuer import SECRET, issuer
from packing import zipped
from serving import choose, status_when_done
from support import ROOT, solution, write_files

from grader.intake.limits import MB

expect = pytest.importorskip("playwright.sync_api").expect
ABSENT = [name for name in ("nginx", "oauth2-proxy", "openssl") if not shutil.which(name)]
pytestmark = pytest.mark.skipif(bool(ABSENT), reason=f"needs {' and '.join(ABSENT)} on the PATH")

# What a distribution's nginx.conf gives a site, with every file in the test's folder.
AROUND_THE_SITE = """daemon off; master_process off; pid nginx.pid; events {}
http { access_log off; client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t;
scgi_temp_path t; include site.conf; }"""
CERTIFICATE = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout check.key -out check.crt"
OVERRUN = """
    float sum = 0;
    for (int k = 0; k <= M.width; k++)
        sum += M.elements[threadIdx.y * M.width + k] * N.elements[k * N.width + threadIdx.x];
    P.elements[threadIdx.y * P.width + threadIdx.x] = sum;
"""


def printed(word, ours):
    """The page's block that has this word, with our values in place of the examples."""
    blocks = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs" / "serve.md").read_text(), re.DOTALL)
    [block] = [textwrap.dedent(block) for block in blocks if word in block]
    return re.sub("|".join(map(re.escape, ours)), lambda example: ours[example[0]], block)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def listening(script, port, folder):
    with subprocess.Popen(["sh", "-c", script], cwd=folder, start_new_session=True) as process:
        try:
            for _ in range(1200):
                assert process.poll() is None, script
                with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)


@pytest.fixture
def site(server, tmp_path):
    with ExitStack() as stack:
        front, sign_in = free_port(), free_port()
        ours = {
            "https://login.example.edu": stack.enter_context(issuer()),
            "https://check.example.edu": f"https://127.0.0.1:{front}",
            "listen 443": f"listen 127.0.0.1:{front}",
            "127.0.0.1:4180": f"127.0.0.1:{sign_in}",
            "http://127.0.0.1:8000/": server.url,
            "/etc/mmgrade": str(tmp_path),
        }
        files = {"nginx.conf": AROUND_THE_SITE, "site.conf": printed("proxy_pass", ours), "client-secret": SECRET}
        write_files(tmp_path, files)
        subprocess.run(CERTIFICATE.split(), cwd=tmp_path, check=True, capture_output=True)
        stack.enter_context(listening(printed("--provider", ours), sign_in, tmp_path))
        stack.enter_context(listening("nginx -p . -c nginx.conf -e stderr", front, tmp_path))
        yield ours["https://check.example.edu"]


def test_a_student_signs_in_and_then_checks_and_steps_through_a_large_upload(site, browser, tmp_path):
    files = {name: text.encode() for name, text in solution(kernel=OVERRUN).items()}
    stranger = httpx.post(f"{site}/mp1/api/check", files={"upload": ("a.zip", zipped(files))}, verify=False)
    assert stranger.status_code == 302 and "/authorize?" in stranger.headers["location"]

    page = browser.new_context(ignore_https_errors=True).new_page()
    page.set_default_timeout(120_000)
    page.goto(asked := f"{site}/mp1/?from=mail&week=3")
    page.get_by_text("Sign in as Ada").click()
    assert page.url == asked
    page.wait_for_selector("#file-tabs button")
    assert sum(len(cookie["value"]) for cookie in page.context.cookies()) > 8192

    write_files(tmp_path, {"mine.zip": zipped(files | {"photo.jpg": os.urandom(2 * MB)})})
    assert choose(page, tmp_path / "mine.zip") == "Opened mine.zip."
    page.click("#check")
    assert status_when_done(page).startswith("10 points are lost.")
    page.locator("#report-view").get_by_role("button", name="Step through it").first.click()
    now = page.frame_locator("#step-dialog iframe").locator("#now")
    expect(now).to_contain_text("past the end of M", timeout=120_000)

    post = """async (size) => {
        const body = new FormData();
        body.append("upload", new File([new Uint8Array(size)], "photo.jpg"));
        const response = await fetch("api/check", { method: "POST", body });
        return [response.status, response.headers.get("content-type")];
    }"""
    assert page.evaluate(post, 19 * MB) == [200, "application/json"]
    assert page.evaluate(post, 20 * MB + 1) == [413, "application/json"]  # our refusal, and not nginx's page
    page.context.close()
