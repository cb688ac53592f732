"""Puts the review app together, and serves it on loopback."""

import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.concurrency import run_in_threadpool

from grader.errors import UsageError
from grader.reports.rendering import render
from grader.review.store import ReviewStore
from grader.web.review.api import ReviewApi
from grader.web.review.downloads import download_routes
from grader.web.review.secret import RequireSecret
from grader.web.review.views import Position
from grader.web.server import LOOPBACK, SECURITY_HEADERS, create_app, listen, run_app, url_of

# A student's PDF is shown from a blob: address, so that no script in it can learn the secret from its own address.
_PAGE_POLICY = SECURITY_HEADERS["Content-Security-Policy"].replace("frame-src 'self'", "frame-src blob:")


def review_app(store: ReviewStore, secret: str, reviewer: str, start: Position, allow_weak_sandbox: bool) -> FastAPI:
    """Returns the app, which answers only under /SECRET/. A new tab opens at `start`, with the name `reviewer`."""
    app, api = create_app(), ReviewApi(store, allow_weak_sandbox)
    app.add_middleware(RequireSecret, secret=secret)
    app.include_router(api.router)
    app.include_router(download_routes(store))

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        await run_in_threadpool(api.close)

    app.router.lifespan_context = lifespan

    @app.get("/")
    def page() -> HTMLResponse:
        html = render("review.html", title=store.read().record.title, reviewer=reviewer, start=start)
        return HTMLResponse(html, headers={"Content-Security-Policy": _PAGE_POLICY})

    @app.exception_handler(UsageError)
    @app.exception_handler(OSError)
    def refuse(request: Request, error: Exception) -> JSONResponse:
        return JSONResponse({"error": str(error)}, 400)

    return app


def serve_review(
    store: ReviewStore,
    port: int,
    reviewer: str,
    start: Position,
    allow_weak_sandbox: bool,
    announce: Callable[[str], object],
) -> None:
    """Serves the review until Ctrl-C. `announce` is given the link, once it can be opened."""
    secret = secrets.token_urlsafe(24)
    with listen(LOOPBACK, port) as listener:
        app = review_app(store, secret, reviewer, start, allow_weak_sandbox)
        announce(f"{url_of(listener)}{secret}/")
        run_app(app, listener)
