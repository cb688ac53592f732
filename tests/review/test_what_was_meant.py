"""A hasty reviewer at the real page, with slow saves, held to a small model of what they meant."""

import copy
import os
import random
import shutil
import time

import pytest
import yaml
from reviewer import Reviewer
from small_class import SmallClass, answers

SEEDS = range(int(os.environ.get("REVIEW_SEEDS", 1)))  # more make a longer search
STEPS = 18
FULL = {"q1": 10, "q2": 20}
# The ids hold one another, and the comments are made of letters that are also keys.
GROUPS = [["a1", "a10", "a1-0", "a11"], ["b1", "b2", "b3"], ["c1", "c2"], ["d"], ["e"], ["f"]]
COMMENTS = ["off by a factor of two", "fuse more: 10 or 0?", "rof", "see me"]


def upload(group, number):
    return answers(f"I think that it is {(32, 16, 8, 64, 128, 256)[group]}{' really' * number}", f"Reason {group}.")


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    uploads = {id: upload(group, number) for group, ids in enumerate(GROUPS) for number, id in enumerate(ids)}
    course = SmallClass(tmp_path_factory.mktemp("hasty"), **uploads)
    course.grade()
    return course


class Model:
    """What the reviewer means to have done. Each step does a thing in the page, and the same here."""

    def __init__(self, reviewer, course, chance):
        self.reviewer, self.course, self.chance = reviewer, course, chance
        self.items = [(ids, criterion) for criterion in FULL for ids in GROUPS]
        self.at, self.marks, self.deductions, self.adjusted, self.earlier = 0, {}, {"q1": [], "q2": []}, {}, []

    @property
    def students(self):
        return self.items[self.at][0]

    @property
    def criterion(self):
        return self.items[self.at][1]

    @property
    def suggestion(self):
        return None if self.criterion == "q2" else 10 if self.students[0] in GROUPS[0] else 0

    def remember(self):
        self.earlier.append(copy.deepcopy((self.items, self.at, self.marks, self.deductions, self.adjusted)))

    def decide(self, score=None, comment="", ticked=()):
        self.remember()
        self.marks |= {(id, self.criterion): (score, comment, list(ticked)) for id in self.students}
        del self.items[self.at]
        self.at %= len(self.items)

    def some_score(self):
        return self.chance.randrange(FULL[self.criterion] + 1), self.chance.choice(COMMENTS)

    def step_enter_twice(self):
        self.reviewer.hurry("Enter", "Enter", apart=0.2)
        if self.suggestion is not None:
            self.decide(self.suggestion)

    def step_one_key_twice(self):
        key = self.chance.choice("f0")
        self.reviewer.hurry(key, key, apart=0.15)
        self.decide(FULL[self.criterion] * (key == "f"))

    def step_double_click(self):
        self.reviewer.double_click("[data-typed=f]")
        self.decide(FULL[self.criterion])

    def step_type_ahead(self):
        self.decide(FULL[self.criterion])
        score, comment = self.some_score()
        self.reviewer.hurry(*f"fs{score}: {comment}", "Enter", "Enter", apart=0.01)
        self.decide(score, comment)

    def step_type_and_click(self):
        score, comment = self.some_score()
        self.reviewer.hurry(*f"s{score}: {comment}", apart=0)
        self.reviewer.wait()
        assert (self.reviewer.text("#score strong"), self.reviewer.text("#comment")) == (str(score), comment)
        self.reviewer.page.click("#confirm")
        self.decide(score, comment)

    def step_forget_the_s(self):
        start, comment = self.chance.choice(["7", "10", "0.5", "0", "f"]), self.chance.choice(COMMENTS)
        self.reviewer.hurry(*f"{start}: ", apart=0.01)
        self.reviewer.wait()  # to think
        self.reviewer.hurry(*comment, "Enter", "Enter", apart=0.01)
        self.check()
        self.reviewer.press("Enter")
        self.decide(FULL[self.criterion] if start == "f" else float(start), comment)

    def step_type_and_look_away(self):
        score, comment = self.some_score()
        self.reviewer.hurry(*f"s{score}: {comment}", "Escape", *("kj" if self.at else "jk"), apart=0)
        self.check()
        self.reviewer.press("Enter")
        self.decide(score, comment)

    def step_be_refused_and_type_on(self):
        self.reviewer.hurry(*"s3 or 4", "Enter", *"s5", "Enter", "f", apart=0.01)
        self.reviewer.wait()
        self.reviewer.press("Escape", "u")  # which clears the field

    def step_add_a_deduction(self):
        self.remember()
        points, deductions = self.chance.randint(1, 7), self.deductions[self.criterion]
        self.reviewer.hurry(*f"d{points} Fault.", "Enter", "Enter", apart=0.01)
        self.reviewer.wait()
        deductions.append(points)
        assert self.reviewer.text("#score strong") == str(FULL[self.criterion] - points)
        if self.chance.random() < 0.4:
            return self.step_undo()
        self.reviewer.hurry(*"sa: see me", "Enter", apart=0)
        return self.decide(None, "see me", [f"d{len(deductions)}"])

    def step_tick(self):
        if count := min(len(self.deductions[self.criterion]), 6):
            number, comment = self.chance.randint(1, count), self.chance.choice(["", "see me"])
            self.reviewer.hurry(str(number), *(comment and f"a: {comment}"), "Enter")
            if comment:  # it was typed without s
                self.check()
                self.reviewer.press("Enter")
            self.decide(None, comment, [f"d{number}"])

    def step_pull_out(self):
        if self.criterion == "q1" and len(self.students) > 1:  # the answers to the other are alike to the letter
            self.remember()
            pulled = self.reviewer.text(".answers .selected .link")
            self.reviewer.press("x")
            rest = [id for id in self.students if id != pulled]
            group = next(ids for ids in GROUPS if pulled in ids)
            last = max(at for at, (ids, criterion) in enumerate(self.items) if criterion == "q1" and ids[0] in group)
            self.items.insert(last + 1, ([pulled], "q1"))
            self.items[self.at] = (rest, "q1")

    def step_move(self):
        keys = self.chance.choice(["j", "k", "jj", "jk"])
        self.reviewer.hurry(*keys, "f")
        for key in keys:
            self.at = max(self.at + (1 if key == "j" else -1), 0) % len(self.items)

    def step_undo(self):
        if self.earlier:
            self.reviewer.press("u")
            self.items, self.at, self.marks, self.deductions, self.adjusted = self.earlier.pop()

    def step_confirm_a_decision_again(self):
        if self.marks:
            id, criterion = self.chance.choice(sorted(self.marks))
            self.reviewer.hurry(*f"/{id}", "Enter", *"j" * (criterion == "q2"), apart=0)
            self.reviewer.wait()
            self.reviewer.press("Enter", "Escape")

    def step_adjust(self):
        if len(self.students) == 1 and self.students[0] not in self.adjusted:
            self.remember()
            self.adjusted[self.students[0]] = points = self.chance.choice([-3, 2])
            self.reviewer.hurry(*f"b{points:+} Effort: for sure", "Enter", "Enter", apart=0.01)

    def check(self):
        self.reviewer.wait()
        file = yaml.safe_load((self.course.out / "overrides.yaml").read_text())
        assert self.marks == {
            (id, criterion): (entry.get("score"), entry.get("comment", ""), entry.get("deductions", []))
            for id, entries in (file.get("students") or {}).items()
            for criterion, entry in entries.items()
        }
        assert {entry["by"] for own in (file.get("students") or {}).values() for entry in own.values()} <= {"browser"}
        listed = file.get("deductions") or {}
        assert self.deductions == {id: [each["points"] for each in listed.get(id, {}).values()] for id in FULL}
        assert self.adjusted == {id: own["Effort"]["points"] for id, own in (file.get("adjustments") or {}).items()}
        shown = self.reviewer.page.evaluate("import('./static/review_page.js').then((page) => page.shownMarks())")
        assert sorted(shown) == sorted([id, self.criterion] for id in self.students)


@pytest.mark.parametrize("seed", SEEDS)
def test_what_is_saved_is_what_was_meant(browser, graded, serving, tmp_path, seed):
    course, chance = SmallClass(tmp_path), random.Random(seed)
    shutil.copytree(graded.out, course.out)
    with serving(course), browser.new_page(viewport={"width": 1280, "height": 800}) as page:
        page.route("**/api/decide", lambda route: (time.sleep(chance.choice([0, 0, 0.4])), route.continue_()))
        model = Model(Reviewer(page).open(course.link), course, random.Random(seed))
        steps = [name for name in dir(Model) if name.startswith("step_")]
        for step in model.chance.sample(steps, len(steps)) + model.chance.choices(steps, k=STEPS - len(steps)):
            while len(model.items) < 4:
                model.step_undo()
            print(step)
            getattr(model, step)()
            model.check()
        assert model.reviewer.trouble == []
