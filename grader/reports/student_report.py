"""The student's page."""

from grader.reports.rendering import render
from grader.result import Result


def student_page(result: Result) -> str:
    return render("student.html", result=result)
