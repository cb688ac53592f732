"""Turns evidence into points and findings. Every function here is pure, and runs no code. Start at `part.py`.

criteria/    one file for each criterion. Each says what share of each of its items was earned, and why not more.
findings/    one file for each source of findings. Each turns facts into the wording of templates/findings/.
part.py      judges one graded part, with the files below
code.py      calls the criteria, and decides what goes to review for reasons that concern them all
scoring.py   applies the rubric's weights, and tells each finding what it cost
details.py   and advice.py give what a report shows beside the points
"""
