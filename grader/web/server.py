"""What both servers share: a FastAPI app with security headers and static files, and starting it with uvicorn."""

import ipaddress
import signal
import socket
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import urlsplit

import uvicorn
from fastapi import FastAPI, HTTPException
from fastapi.responses import FileResponse, PlainTextResponse
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from grader.errors import UsageError
from grader.paths import EDITOR_BUNDLE, TEMPLATES

LOOPBACK = "127.0.0.1"
STATIC_FOLDERS = (TEMPLATES / "pages", TEMPLATES / "web", EDITOR_BUNDLE.parent)
STATIC_TYPES = {".css": "text/css", ".js": "text/javascript"}

# A response that sets one of these itself keeps its own value.
SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' data:; frame-src 'self'; frame-ancestors 'self'; form-action 'self'; base-uri 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class BrowserSecurity:
    """Middleware that adds the security headers, and refuses requests that another site's page made."""

    def __init__(self, app: ASGIApp, loopback_only: bool) -> None:
        self._app = app
        self._loopback_only = loopback_only

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in SECURITY_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else ""
        app = PlainTextResponse(refusal, 403) if refusal else self._app
        await app(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> str:
        """Returns why the request is refused, or an empty string if it may go on."""
        headers = Headers(scope=scope)
        # Another site can point its own name at 127.0.0.1, and the browser would then let its pages read ours.
        if self._loopback_only and not is_loopback(_host_name(headers.get("host", ""))):
            return "This server answers only to the names localhost and 127.0.0.1."
        if scope["method"] not in ("GET", "HEAD") and _is_cross_site(headers):
            return "This request came from another site's page."
        return ""


def create_app(loopback_only: bool = True) -> FastAPI:
    """Returns an app with the security headers, which serves our style sheets and scripts at /static/NAME."""
    app = FastAPI(openapi_url=None)  # its documentation pages would load scripts from a CDN
    app.add_middleware(BrowserSecurity, loopback_only=loopback_only)
    files = {path.name: path for folder in STATIC_FOLDERS for path in folder.glob("*") if path.suffix in STATIC_TYPES}

    @app.get("/static/{name}")
    async def static_file(name: str) -> FileResponse:
        if name not in files:
            raise HTTPException(404)
        return FileResponse(files[name], media_type=STATIC_TYPES[files[name].suffix])

    return app


def also_allowing(sources: Mapping[str, str]) -> dict[str, str]:
    """Returns the header for a page that needs more than our own files. `sources` is by the policy's directive."""
    policy = SECURITY_HEADERS["Content-Security-Policy"]
    for directive, more in sources.items():
        policy = policy.replace(f"{directive} 'self'", f"{directive} 'self' {more}")
    return {"Content-Security-Policy": policy}


def listen(host: str, port: int) -> socket.socket:
    """Opens a listening socket, so that its address can be printed before the server starts. Port 0 takes any."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise UsageError(f"cannot listen on {host}, port {port}: {cause}.") from None


def url_of(listener: socket.socket) -> str:
    """Returns the address to open in a browser, ending in a slash."""
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def run_app(app: FastAPI, listener: socket.socket) -> None:
    """Serves the app until Ctrl-C or SIGTERM. Requests are not logged, since a link may hold a secret."""
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, server_header=False, ws="none", timeout_graceful_shutdown=3
    )
    # uvicorn raises the signal again once it has shut down. SIGTERM must then let our callers tidy up too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def is_loopback(host: str) -> bool:
    """Returns whether a host name or address can only mean this machine."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _host_name(host_header: str) -> str:
    try:
        return urlsplit(f"//{host_header}").hostname or ""
    except ValueError:
        return ""


def _is_cross_site(headers: Headers) -> bool:
    """Returns whether a browser says that another origin sent the request. Scripts send neither header."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")
