"""Puts the review app together, and serves it on loopback."""

import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.concurrency import run_in_threadpool

from grader.classroom.decision_file import LostDecisions
from grader.errors import UsageError
from grader.paths import EDITOR_BUNDLE
from grader.reports.rendering import render
from grader.review.store import ChangedDeduction, ReviewStore
from grader.web.review.api import ReviewApi
from grader.web.review.background import SideProcess
from grader.web.review.downloads import download_routes
from grader.web.review.secret import RequireSecret
from grader.web.review.views import Position
from grader.web.server import LOOPBACK, also_allowing, create_app, listen, run_app, url_of


def review_app(store: ReviewStore, secret: str, reviewer: str, start: Position, allow_weak_sandbox: bool) -> FastAPI:
    """Returns the app, which answers only under /SECRET/. A new tab opens at `start`, with the name `reviewer`."""
    app, api, drawing = create_app(), ReviewApi(store, allow_weak_sandbox), SideProcess()
    title = store.read().record.title
    app.add_middleware(RequireSecret, secret=secret)
    app.include_router(api.router)
    app.include_router(download_routes(store, drawing))

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        await run_in_threadpool(api.close)
        await run_in_threadpool(drawing.close)

    app.router.lifespan_context = lifespan

    @app.get("/")
    def page() -> HTMLResponse:
        nonce, has_editor = secrets.token_urlsafe(), EDITOR_BUNDLE.is_file()  # the editor makes a style sheet
        html = render("review.html", title=title, reviewer=reviewer, start=start, nonce=nonce, has_editor=has_editor)
        return HTMLResponse(html, headers=also_allowing({"style-src": f"'nonce-{nonce}'"}))

    @app.exception_handler(UsageError)
    @app.exception_handler(OSError)
    def refuse(request: Request, error: Exception) -> JSONResponse:
        if isinstance(error, LostDecisions):
            return JSONResponse({"error": error.summary, "lost": error.lines}, 400)
        return JSONResponse({"error": str(error), "redraw": isinstance(error, ChangedDeduction)}, 400)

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
