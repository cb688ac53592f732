"""`mmgrade run` from a real shell on a terminal."""

import os
import select
import subprocess
import sys
import time

import pytest
from support import ROOT, write_files

RUN = f"{sys.executable} -m grader run"
ADDS = """
#include <cstdio>
int main() {
    int sum = 0, each;
    printf("Numbers? ");
    while (scanf("%d", &each) == 1) sum += each;
    printf("sum %d\\n", sum);
    clearerr(stdin);
    if (scanf("%d", &each) == 1) printf("and then %d\\n", each);
}
"""


class Terminal:
    def __init__(self, descriptor):
        self.descriptor, self.shown = descriptor, ""

    def type(self, text):
        os.write(self.descriptor, text.encode())

    def wait_for(self, text):
        """Returns what is shown up to the text."""
        deadline = time.monotonic() + 120
        while text not in self.shown:
            assert select.select([self.descriptor], [], [], max(deadline - time.monotonic(), 0))[0], self.shown
            self.shown += os.read(self.descriptor, 1 << 16).decode()
        before, _, self.shown = self.shown.partition(text)
        return before


@pytest.fixture
def terminal(tmp_path):
    ours, theirs = os.openpty()
    variables = os.environ | {"PS1": "ready>", "TERM": "dumb", "HISTFILE": "", "PYTHONPATH": str(ROOT)}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(
        ["setsid", "--ctty", "bash", "--norc", "--noediting"], cwd=tmp_path, env=variables, **streams
    ):
        os.close(theirs)
        try:
            (screen := Terminal(ours)).wait_for("ready>")
            yield screen
        finally:
            os.close(ours)  # which hangs up


def test_a_program_prompts_and_reads_until_ctrl_d(terminal, tmp_path):
    write_files(tmp_path, {"a.cu": ADDS})
    terminal.type(f"{RUN} a.cu\n")
    terminal.wait_for("Numbers? ")
    terminal.type("".join(f"{each}\n" for each in range(101)) + "\x04")
    terminal.wait_for("sum 5050")
    terminal.type("7\x04\n")
    terminal.wait_for("and then 7")


def test_a_script_prompts_and_reads(terminal, tmp_path):
    write_files(tmp_path, {"a.py": "import cupy\nprint('twice', 2 * int(input('Size? ')))"})
    terminal.type(f"{RUN} a.py\n")
    terminal.wait_for("Size? ")
    terminal.type("21\n")
    terminal.wait_for("twice 42")


def test_after_ctrl_z_what_is_typed_is_the_shells(terminal, tmp_path):
    write_files(tmp_path, {"a.cu": ADDS})
    terminal.type(f"{RUN} a.cu\n")
    terminal.wait_for("Numbers? ")
    terminal.type("\x1a")
    terminal.wait_for("ready>")
    for command in ("true", "bg"):  # while the shell sleeps, nobody else may take the next line
        terminal.type(f"{command}; sleep 0.3\necho shell-$((6 * 7))\n")
        terminal.wait_for("shell-42")
    terminal.type("fg\n")
    terminal.wait_for("run a.cu")
    terminal.type("5\n\x04")
    terminal.wait_for("sum 5")


def test_what_is_typed_ahead_of_a_busy_program_is_the_shells(terminal, tmp_path):
    write_files(tmp_path, {"a.cu": "#include <ctime>\nint main() { while (clock() < CLOCKS_PER_SEC / 3) {} }"})
    terminal.type(f"{RUN} a.cu\necho shell-$((6 * 7))\n")
    assert "error" not in terminal.wait_for("shell-42")


def test_a_program_cannot_write_to_the_terminal_through_its_input(terminal, tmp_path):
    writes = '#include <cstdio>\n#include <unistd.h>\nint main() { printf("wrote %zd\\n", write(0, "\\033[2J", 4)); }'
    write_files(tmp_path, {"a.cu": writes})
    terminal.type(f"{RUN} a.cu\n")
    shown = terminal.wait_for("ready>")
    assert "wrote 4" in shown and "\x1b" not in shown
