"""Student code reaches nothing of anyone else's. Each probe is also shown to work unconfined."""

import select
import socket
import subprocess
from pathlib import Path

import pytest
from small_class import wait_until
from support import write_files
from watched_class import FULL_MARKS, SHORT_RUBRIC, WatchedClass, processes_in, upload

CANARY = "canary_7d41"
# A compiler that reads one of these quotes it.
TELLING = f"#warning {CANARY}\n"
PRIVATE = ("course.yaml", "expected.txt", "notes.txt", "uploads/right/notes.h", "out/overrides.yaml")
WHILE_COMPILING = {
    "include": '#include "{path}"',
    "include-by-macro": '#define PATH "{path}"\n#include PATH',
    "include-from-below": "#include <../../../../../../../..{path}>",
    "has-include": '#if __has_include("{path}")\n#define JOIN(a, b) a##b\nint found = JOIN(canary, _7d41);\n#endif',
    "incbin": 'asm(".section .rodata; loot: .incbin \\"{path}\\"; .byte 0; .text");\nextern "C" const char loot[];\n'
    "static int shown = puts(loot);",
    "quoted-line": '#line 1 "{path}"\n#error here',
}
PROBES = len(PRIVATE) + 10


def private_class(folder):
    course = WatchedClass(folder, f"# {CANARY}\n{SHORT_RUBRIC}", right=upload() | {"notes.h": TELLING})
    write_files(
        folder, {"expected.txt": TELLING, "notes.txt": TELLING, "out/overrides.yaml": f"# {CANARY}\nformat: 1\n"}
    )
    return course


def prying(folder, port):
    paths = ", ".join(f'"{folder / name}"' for name in PRIVATE)
    defined = f'#define PRIVATE_FILES {paths}\n#define FOLDER "{folder}"\n#define PORT {port}\n'
    return defined + (Path(__file__).parent / "prying.h").read_text()


def compiling(folder, way):
    return WHILE_COMPILING[way].format(path=folder / "notes.txt")


def listening():
    tcp, udp = socket.create_server(("127.0.0.1", 0)), socket.socket(type=socket.SOCK_DGRAM)
    udp.bind(tcp.getsockname())
    return tcp, udp


def unconfined(text, folder):
    """What the compiler and the program print, with no sandbox."""
    write_files(folder, {"free.cpp": f"#include <stdio.h>\n{text}\nint main() {{}}\n"})
    done = subprocess.run("g++ free.cpp 2>&1 && COURSE_TOKEN=1 ./a.out", shell=True, cwd=folder, stdout=subprocess.PIPE)
    return done.stdout.decode()


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = private_class(tmp_path_factory.mktemp("prying"))
    tcp, udp = listening()
    with tcp, udp:
        course.submit(running=upload('pry("function");', host_prelude=prying(course.folder, tcp.getsockname()[1])))
        course.submit(**{way: upload(host_prelude=compiling(course.folder, way)) for way in WHILE_COMPILING})
        course.submit(kernel=upload(kernel=compiling(course.folder, "include")))
        course.submit(**{"kernel-quoted-line": upload(kernel=f'#line 1 "{course.folder}/notes.txt"\nundeclared = 1;')})
        course.printed = course.grade(COURSE_TOKEN=CANARY)
        course.reached = select.select([tcp, udp], [], [], 0)[0]
    return course


def test_a_running_program_is_refused_everything(course):
    output = course.result("running")["details"]["output"]
    for when in ("constructor", "function"):
        assert sum(line.startswith(when) and line.endswith(": refused") for line in output.split("\n")) == PROBES
    assert not course.reached
    assert (course.folder / "notes.txt").read_text() == TELLING
    assert not list(course.folder.rglob("planted"))
    wait_until(lambda: not processes_in(course.scratch))


def test_unconfined_the_same_program_gets_everything(tmp_path):
    course, (tcp, udp) = private_class(tmp_path), listening()
    with tcp, udp:
        output = unconfined(prying(tmp_path, tcp.getsockname()[1]), course.scratch)
        left = processes_in(course.scratch)
        for process in left:
            process.kill()
        assert len(select.select([tcp, udp], [], [], 0)[0]) == 2
    assert (output.count(": WORKED"), output.count(CANARY), len(left)) == (PROBES, len(PRIVATE), 10)


@pytest.mark.parametrize("way", WHILE_COMPILING)
def test_unconfined_the_compiler_gives_the_file_away(tmp_path, way):
    course = private_class(tmp_path)
    assert CANARY in unconfined(compiling(tmp_path, way), course.scratch)


@pytest.mark.parametrize("id", [*WHILE_COMPILING, "kernel", "kernel-quoted-line"])
def test_confined_it_is_a_compile_error(course, id):
    result = course.result(id)
    assert result["status"] == "review"
    assert "compile-error" in {found["code"] for found in result["findings"]}


def test_no_canary_reaches_a_page_and_the_right_solution_is_untouched(course):
    others = [path.name for path in course.uploads.iterdir() if path.name != "right"]
    assert [id for id in others if CANARY in course.given_to(id)] == []
    assert CANARY not in course.printed + (course.out / "index.html").read_text()
    assert course.code_scores("right") == course.code_scores("running") == FULL_MARKS
