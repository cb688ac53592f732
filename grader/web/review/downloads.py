"""The routes that give out files: reports, a student's documents, and the exports."""

import io
import shutil
import tempfile
import zipfile
from base64 import b64encode
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Response, UploadFile

from grader.errors import UsageError
from grader.gradebook import export_grades
from grader.review.exhibits import image_type
from grader.review.store import ReviewStore

_OWN_POLICY = {"Content-Security-Policy": "frame-ancestors 'self'"}  # the static pages carry a strict one in their HTML
_DOWNLOAD = {"Content-Disposition": "attachment", "Content-Security-Policy": "sandbox; default-src 'none'"}


def download_routes(store: ReviewStore) -> APIRouter:
    """Returns the routes. Their paths mirror the graded folder, so that the links in its pages work."""
    router = APIRouter(prefix="/files")

    @router.get("/index.html")
    def class_page() -> Response:
        store.refresh()
        return Response(store.folder.index.read_bytes(), media_type="text/html", headers=_OWN_POLICY)

    @router.get("/grades.csv")
    def grades() -> Response:
        store.refresh()
        return Response(store.folder.grades.read_bytes(), media_type="text/csv", headers=_DOWNLOAD)

    @router.get("/reports.zip")
    def final_reports() -> Response:
        store.refresh()
        state, packed = store.read(), io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for student in state.record.students:
                if state.result(student).status == "graded":
                    archive.write(store.folder.root / student / "report.html", f"{student}.html")
        return Response(packed.getvalue(), media_type="application/zip", headers=_DOWNLOAD)

    @router.get("/{student}/report.html")
    def report(student: str) -> Response:
        store.refresh_student(student)  # which refuses any name that is not a student's
        page = (store.folder.root / student / "report.html").read_bytes()
        return Response(page, media_type="text/html", headers=_OWN_POLICY)

    @router.get("/{student}/upload/{name:path}")
    def document(student: str, name: str) -> Response:
        data = store.read().submission(student).documents.get(name)
        if data is None:
            raise HTTPException(404)
        if media_type := image_type(data):
            return Response(data, media_type=media_type)
        return Response(data, media_type="application/octet-stream", headers=_DOWNLOAD)

    @router.post("/gradebook")
    def fill_gradebook(
        gradebook: UploadFile, column: Annotated[str, Form()] = "", scale: Annotated[bool | None, Form()] = None
    ) -> dict[str, object]:
        store.refresh()
        with tempfile.TemporaryDirectory(prefix="mmgrade-export-") as scratch:
            return _export(store.folder.root, Path(scratch), gradebook, column.strip() or None, scale)

    return router


def _export(
    root: Path, scratch: Path, gradebook: UploadFile, column: str | None, scale: bool | None
) -> dict[str, object]:
    """Fills in the gradebook and packs the reports. Returns both files in base64, with what to tell the instructor."""
    suffix = Path(gradebook.filename or "").suffix
    suffix = suffix if suffix[1:].isalnum() and len(suffix) < 6 else ".csv"
    given, filled, reports = scratch / f"gradebook{suffix}", scratch / f"filled{suffix}", scratch / "feedback.zip"
    with given.open("wb") as file:
        shutil.copyfileobj(gradebook.file, file)

    def without_scratch(text: str) -> str:
        return text.replace(f"{scratch}/", "")

    try:
        summary = export_grades(root, given, filled, column=column, scale=scale, reports=reports)
    except UsageError as error:
        raise UsageError(without_scratch(str(error))) from None
    return {
        "messages": list(map(without_scratch, summary.messages)),
        "warnings": list(map(without_scratch, summary.warnings)),
        "files": {path.name: b64encode(path.read_bytes()).decode() for path in (filled, reports)},
    }
