"""On PYTHONPATH, this acts as a file system on which Landlock accepts a rule that never matches.

It covers each path that has a part named in the file `unmatched`, which a test writes beside a copy of this one.
"""

from pathlib import Path

from grader.sandbox import landlock

_allow, _NAME = landlock._allow, Path(__file__).with_name("unmatched").read_text()
landlock._allow = lambda ruleset, path, rights: _NAME in Path(path).parts or _allow(ruleset, path, rights)
