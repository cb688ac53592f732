"""Matches GitHub Classroom's repositories, ASSIGNMENT-USER or ASSIGNMENT-TEAM, with the rows of its roster."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from statistics import multimode
from unicodedata import normalize

from msgspec.structs import replace

from grader.intake.names import safe_id
from grader.intake.roster.students import Roster, RosterEntry
from grader.intake.upload import Upload
from grader.wording import finding


def with_repository_owners(uploads: Sequence[Upload], roster: Roster, graded_before: Collection[str]) -> list[Upload]:
    """Returns the uploads with each repository under its owner's identifier, and a team's once for each member.

    One that was `graded_before` under its folder's name keeps that, so that the decisions on it still apply.
    """
    linked = [person for person in roster.people if person.github_user]
    folders = [_slug(upload.student) for upload in uploads if not upload.origin] if linked else []
    users, teams = defaultdict(list), defaultdict(list)
    for person in linked:
        users[_slug(person.github_user)].append(person)
        teams[_slug(person.group)].append(person)
    owners = max((_by_repository(folders, names) for names in (users, teams)), key=len)
    matched = []
    taken = {upload.student.casefold() for upload in uploads}
    for upload in uploads:
        people = [] if upload.origin or not owners else owners.get(_slug(upload.student), [])
        members = [person.name or person.ids[0] for person in people]
        notes = upload.notes + ((finding("upload.group", "note", members=members),) if len(people) > 1 else ())
        for position, person in enumerate(people):
            student = safe_id(person.ids[0])
            if position == 0 and upload.student in graded_before:
                student = upload.student
            elif student.casefold() in taken:  # two rows, or a row and a folder, must not share a result
                student = safe_id(f"{upload.student}-{person.github_user}") if position else upload.student
            taken.add(student.casefold())
            origin, aliases = f"github:{person.ids[0]}", (*person.ids, upload.student)
            matched.append(
                replace(upload, student=student, name=person.name, origin=origin, aliases=aliases, notes=notes)
            )
        if not people:
            matched.append(upload)
    return sorted(matched, key=lambda upload: upload.student.casefold())


def _by_repository(folders: Sequence[str], owners: Mapping[str, list[RosterEntry]]) -> dict[str, list[RosterEntry]]:
    """Returns the owners of each folder that has any.

    The assignment's name and an owner's may both hold dashes. So the assignment is the start that most folders share
    and that leaves the most owners' names. If two starts do, nobody is matched.
    """
    splits = [(folder[:end], folder[end:]) for folder in folders for end in _word_starts(folder)]
    shared = Counter(start for start, _ in splits)
    fitting = [(start, rest) for start, rest in splits if rest and rest in owners and 2 * shared[start] > len(folders)]
    best = multimode(start for start, _ in fitting)
    return {start + rest: owners[rest] for start, rest in fitting if [start] == best}


def _word_starts(name: str) -> list[int]:
    return [0, *(dash.end() for dash in re.finditer("-", name))]


def _slug(name: str) -> str:
    """Returns a name as GitHub spells it in a repository's, in which "Team One!" is "team-one"."""
    letters = normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub(r"\W+", "-", letters.lower()).strip("-")
