"""Keeps the whole app behind a secret at the start of every path.

A cookie would not do: browsers send it to every port of a host, and so to other users' servers on the same machine.
"""

import secrets

from fastapi.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send


class RequireSecret:
    """Middleware that serves the app under /SECRET/, and refuses every other request."""

    def __init__(self, app: ASGIApp, secret: str) -> None:
        self._app = app
        self._root = f"/{secret}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif secrets.compare_digest(scope["raw_path"][: len(self._root) + 1], f"{self._root}/".encode()):
            await self._app({**scope, "root_path": self._root}, receive, send)
        else:
            await PlainTextResponse("Open the whole link that `mmgrade review` printed.", 403)(scope, receive, send)
