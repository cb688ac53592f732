"""What people read, drawn from `Result` alone: the student's page, the class page, grades.csv and the terminal."""

from grader.reports.student_report import student_page
from grader.reports.summary import StudentSummary, summarise
from grader.reports.terminal import print_findings, print_result

__all__ = [
    "StudentSummary",
    "print_findings",
    "print_result",
    "student_page",
    "summarise",
]
