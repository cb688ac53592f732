"""What both servers share: the security headers, the static files and the listening socket."""

import asyncio

import httpx
import pytest

from grader import UsageError
from grader.web.server import LOOPBACK, create_app, listen


def request(method, path, headers=None):
    app = create_app()
    app.post("/change")(lambda: "changed")
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1:8000")
    return asyncio.run(client.request(method, path, headers=headers))


def test_only_style_sheets_and_scripts_are_served_and_every_response_has_the_headers():
    for path, status in [("/static/base.css", 200), ("/static/base.html", 404), ("/docs", 404)]:
        response = request("GET", path)
        assert response.status_code == status
        assert "default-src 'none'" in response.headers["content-security-policy"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"origin": "http://127.0.0.1:8000"}, 200),
        ({"host": "localhost:8000"}, 200),
        ({"host": "[::1]:8000"}, 200),
        ({"origin": "https://course.example", "sec-fetch-site": "same-origin"}, 200),  # through a proxy
        ({"origin": "http://127.0.0.1:9000"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "same-site"}, 403),
        ({"host": "other.example:8000"}, 403),
        ({"host": "["}, 403),
    ],
)
def test_another_sites_page_is_refused(headers, status):
    assert request("POST", "/change", headers).status_code == status


def test_a_port_in_use_is_named():
    with listen(LOOPBACK, 0) as taken, pytest.raises(UsageError, match=r"port \d+: Address already in use\.$"):
        listen(LOOPBACK, taken.getsockname()[1])
