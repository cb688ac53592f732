"""What people read, drawn from `Result` alone: the student's page, the class page, grades.csv and the terminal."""

from grader.reports.class_report import ClassNotes, class_page
from grader.reports.spreadsheet import grades_csv
from grader.reports.student_report import student_page
from grader.reports.summary import StudentSummary, summarise
from grader.reports.terminal import print_findings, print_result

__all__ = [
    "ClassNotes",
    "StudentSummary",
    "class_page",
    "grades_csv",
    "print_findings",
    "print_result",
    "student_page",
    "summarise",
]
