"""`mmgrade serve`: the self-check in a browser, for students who have no Linux machine."""

from typing import Annotated

import typer

from grader.cli.options import DEFAULT_RUBRIC, DeviceChoice, DeviceOption, JobsOption, RubricOption

DEFAULT_PORT = 8000

_HOST = typer.Option(
    "--host",
    metavar="HOST",
    help="The address to listen on, when other people will use it. This needs the whole sandbox.",
    show_default="only this machine",
)
_PORT = typer.Option("--port", metavar="N", min=0, max=65535, help="The port to listen on. 0 takes any free one.")


def serve(
    host: Annotated[str | None, _HOST] = None,
    port: Annotated[int, _PORT] = DEFAULT_PORT,
    rubric: RubricOption = DEFAULT_RUBRIC,
    device: DeviceOption = DeviceChoice.auto,
    jobs: JobsOption = None,
) -> None:
    """Serves an editor in the browser, where students run and check their work."""
    from grader.web.serve.start import serve_assignment

    def announce(url: str) -> None:
        print(f"Serving the self-check at {url} (Ctrl-C stops it)", flush=True)

    serve_assignment(rubric, host, port, device, jobs, announce)
