"""The routes that give out files: reports, a student's documents, and the exports."""

import io
import shutil
import tempfile
import zipfile
from base64 import b64encode
from functools import partial
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Response, UploadFile

from grader.answers.reading.confined import ParserFailure
from grader.answers.reading.pdf_pages import draw_pages
from grader.answers.records import Unreadable
from grader.errors import UsageError
from grader.gradebook import export_grades
from grader.gradebook.export import WhoseLatePolicy
from grader.review.exhibits import image_type
from grader.review.store import ReviewStore
from grader.web.review.background import SideProcess

_OWN_POLICY = {"Content-Security-Policy": "frame-ancestors 'self'"}  # the static pages carry a strict one in their HTML
_DOWNLOAD = {"Content-Disposition": "attachment", "Content-Security-Policy": "sandbox; default-src 'none'"}


def download_routes(store: ReviewStore, drawing: SideProcess) -> APIRouter:
    """Returns the routes. Their paths mirror the graded folder, so that the links in its pages work."""
    router = APIRouter(prefix="/files")

    @router.get("/index.html")
    def class_page() -> Response:
        store.refresh()
        return Response(store.folder.index.read_bytes(), media_type="text/html", headers=_OWN_POLICY)

    @router.get("/grades.csv")
    def grades() -> Response:
        with store.held_current():
            return Response(store.folder.grades.read_bytes(), media_type="text/csv", headers=_DOWNLOAD)

    @router.get("/reports.zip")
    def final_reports() -> Response:
        packed = io.BytesIO()
        with store.held_current() as (state, _), zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for student in state.record.students:
                if state.result(student).status == "graded":
                    archive.write(store.folder.root / student / "report.html", f"{student}.html")
        return Response(packed.getvalue(), media_type="application/zip", headers=_DOWNLOAD)

    @router.get("/{student}/report.html")
    def report(student: str) -> Response:
        store.refresh_student(student)  # which refuses any name that is not a student's
        page = (store.folder.root / student / "report.html").read_bytes()
        return Response(page, media_type="text/html", headers=_OWN_POLICY)

    def uploaded(student: str, name: str) -> bytes:
        data = store.read().submission(student).documents.get(name)
        if data is None:
            raise HTTPException(404)
        return data

    @router.post("/{student}/pages/{name:path}")
    def pages(student: str, name: str) -> dict[str, object]:
        try:
            drawn = drawing.run(partial(draw_pages, uploaded(student, name)))
        except (Unreadable, ParserFailure) as cause:
            raise UsageError(f"This PDF cannot be shown here ({cause}). Download it to read it.") from None
        return {"pictures": [b64encode(picture).decode() for picture in drawn.pictures], "total": drawn.total}

    @router.get("/{student}/upload/{name:path}")
    def document(student: str, name: str) -> Response:
        if media_type := image_type(data := uploaded(student, name)):
            return Response(data, media_type=media_type)
        return Response(data, media_type="application/octet-stream", headers=_DOWNLOAD)

    @router.post("/gradebook")
    def fill_gradebook(
        gradebook: UploadFile,
        groups: UploadFile | None = None,
        column: Annotated[str, Form()] = "",
        scale: Annotated[bool | None, Form()] = None,
        late_policy: Annotated[WhoseLatePolicy | None, Form()] = None,
    ) -> dict[str, object]:
        """Fills in the gradebook and packs the reports. Returns both in base64, with what to tell the instructor."""
        with tempfile.TemporaryDirectory(prefix="mmgrade-export-") as scratch:
            given = _saved(gradebook, Path(scratch, "gradebook"))
            filled, reports = given.with_stem("filled"), Path(scratch, "feedback.zip")
            try:
                summary = export_grades(
                    store.folder.root,
                    given,
                    filled,
                    column=column.strip() or None,
                    scale=scale,
                    reports=reports,
                    groups=_saved(groups, Path(scratch, "groups")) if groups else None,
                    late_policy=late_policy,
                )
            except UsageError as error:
                error.args = (str(error).replace(f"{scratch}/", ""),)
                raise
            return {
                "messages": [text.replace(f"{scratch}/", "") for text in summary.messages],
                "warnings": [text.replace(f"{scratch}/", "") for text in summary.warnings],
                "files": {path.name: b64encode(path.read_bytes()).decode() for path in (filled, reports)},
            }

    return router


def _saved(upload: UploadFile, stem: Path) -> Path:
    """Saves an upload under our own name, with its extension if that is an ordinary one."""
    suffix = Path(upload.filename or "").suffix
    path = stem.with_suffix(suffix if suffix[1:].isalnum() and len(suffix) < 6 else ".csv")
    with path.open("wb") as file:
        shutil.copyfileobj(upload.file, file)
    return path
