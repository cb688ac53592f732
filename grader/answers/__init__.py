"""The written answers: read the files, split them by question, find the claims, and compare those with the key."""

from grader.answers.marking.criteria import mark_answers
from grader.answers.read_back import find_answers
from grader.answers.reading.documents import read_documents
from grader.answers.records import Document, KernelFacts, Marked

__all__ = ["Document", "KernelFacts", "Marked", "find_answers", "mark_answers", "read_documents"]
