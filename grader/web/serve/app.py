"""The routes of `mmgrade serve`. A reply goes only to the request that asked for it, so nothing is stored."""

import secrets
from functools import partial

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse

from grader.classroom.workers import LocalPool
from grader.records import DeviceKind
from grader.stepping import step_assets
from grader.web.serve import tasks
from grader.web.serve.handler import RequestHandler
from grader.web.serve.handout import Handout
from grader.web.serve.limits import RefusalError
from grader.web.serve.page import editor_page
from grader.web.server import also_allowing, create_app


def serve_app(handout: Handout, device: DeviceKind, pool: LocalPool, workers: int, loopback_only: bool) -> FastAPI:
    """Returns the app. `pool` is warm already, and has `workers` processes."""
    app, handler, page = create_app(loopback_only), RequestHandler(pool, workers), editor_page(handout)

    @app.get("/")
    async def editor() -> Response:
        nonce = secrets.token_urlsafe()
        # The page of `step` is shown in a frame, which inherits this policy.
        style, script = step_assets()
        more = {"style-src": f"'nonce-{nonce}' {style.digest}", "script-src": str(script.digest), "frame-src": "blob:"}
        return HTMLResponse(page(nonce=nonce), headers=also_allowing(more))

    @app.post("/api/check")
    async def check(request: Request) -> Response:
        return await handler.wait_and_reply(request, partial(tasks.check_for_api, handout.rubric, device))

    @app.post("/page/check")
    async def check_for_page(request: Request) -> Response:
        return await handler.stream_reply(request, partial(tasks.check_for_page, handout.rubric, device))

    @app.post("/page/run")
    async def run_for_page(request: Request) -> Response:
        return await handler.stream_reply(request, partial(tasks.run_for_page, handout, device))

    @app.post("/page/step")
    async def step_for_page(request: Request) -> Response:
        return await handler.stream_reply(request, partial(tasks.step_for_page, handout.rubric))

    @app.post("/page/open")
    async def open_for_page(request: Request) -> Response:
        return await handler.stream_reply(request, tasks.open_for_page)

    @app.exception_handler(RefusalError)
    async def refuse(_: Request, refusal: RefusalError) -> Response:
        headers = {"Retry-After": "60"} if refusal.status in (429, 503) else {}
        return JSONResponse({"detail": refusal.message}, refusal.status, headers)

    return app
