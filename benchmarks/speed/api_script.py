"""Grades through the Python API. For each line of input, a rubric and an upload, it prints a line of JSON."""

import sys
from functools import cache

import msgspec

import grader

load_rubric = cache(grader.load_rubric)
for line in sys.stdin:
    rubric, upload = line.rstrip("\n").split("\t")
    result = grader.grade_submission(upload, load_rubric(rubric), device="cpu")
    print(msgspec.json.encode(result).decode(), flush=True)
