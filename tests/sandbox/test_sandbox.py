import ctypes
import os
import shutil
import signal
import socket
import subprocess
import sys
import textwrap
import threading
import time
from pathlib import Path

import psutil
import pytest
from support import ROOT

from grader import sandbox
from grader.sandbox import Limits, Policy
from grader.sandbox.fork_server import ServerDied
from grader.sandbox.toolchain import excluding

pytestmark = pytest.mark.skipif(bool(sandbox.missing_layers()), reason="needs Landlock and seccomp")
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
WORKED, REFUSED = 0, 1
STREAMS = (0, 1, 2)


@pytest.fixture(scope="session")
def probe(tmp_path_factory):
    program = tmp_path_factory.mktemp("probe") / "probe"
    subprocess.run(["g++", "-w", "-pthread", Path(__file__).with_name("probe.cpp"), "-o", program], check=True)
    return program


@pytest.fixture
def scratch(tmp_path):
    (tmp_path / "scratch").mkdir(mode=0o700)
    return tmp_path / "scratch"


@pytest.fixture
def canary(tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/keys").write_text("the secret")
    (tmp_path / "private/keys").chmod(0o600)
    return tmp_path / "private/keys"


@pytest.fixture
def confined(probe, scratch):
    def attempt(*words, readable=(), **limits):
        return sandbox.run([probe, *map(str, words)], Policy(scratch, readable, Limits(**limits)))

    return attempt


@pytest.fixture
def free(probe, scratch):
    """The same attempt with no sandbox, to show that a refusal is the sandbox's doing."""
    return lambda *words: subprocess.run([probe, *map(str, words)], cwd=scratch).returncode


def python(script, *arguments, without=None):
    outer = [sys.executable, ROOT / "tests/without_layer.py", without] if without else []
    start = "import os, sys\nfrom pathlib import Path\nfrom grader.sandbox import *\n"
    return [*outer, sys.executable, "-c", start + textwrap.dedent(script), *map(str, arguments)]


def output_of(command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout.split()


def copies_of(probe):
    return [process for process in psutil.process_iter(["cmdline"]) if str(probe) in (process.info["cmdline"] or ())]


def test_arguments_output_and_status_pass_through(confined, scratch):
    words = ["", "a b", "", "é" * 30_000]
    echoed = "|".join([*words, ""]).encode()
    assert sandbox.run(["printf", "%s|", *words], Policy(scratch)) == sandbox.Finished(0, echoed, b"")
    assert confined("exit", 125).status == 125
    assert confined("abort").status == -signal.SIGABRT


@pytest.mark.parametrize("word", ["a\0b", "a" * 200_000], ids=["zero", "long"])
def test_an_argument_that_cannot_be_passed_is_refused(confined, word):
    with pytest.raises(OSError, match="arguments may hold"):
        confined(word)


def test_a_program_that_cannot_start_is_our_error_and_no_status(scratch):
    with pytest.raises(OSError, match="could not start"):
        sandbox.run(["./absent"], Policy(scratch))


def test_its_own_folder_is_writable_and_a_readable_one_is_only_readable(confined, canary, scratch):
    assert confined("write", "mine").status == confined("read", "mine").status == WORKED
    assert (scratch / "mine").read_text() == "x"
    assert confined("read", canary, readable=(canary.parent,)).status == WORKED
    assert confined("write", canary.with_name("new"), readable=(canary.parent,)).status == REFUSED


def test_nothing_else_can_be_read(confined, free, canary):
    for action, path in [("read", canary), ("list", canary.parent), ("read", "../private/keys")]:
        assert (confined(action, path).status, free(action, path)) == (REFUSED, WORKED), path
    for path in (ROOT / "rubrics/mp1.1.yaml", "/dev/zero", "/proc/self/status"):
        assert (confined("read", path).status, free("read", path)) == (REFUSED, WORKED), path


@pytest.mark.parametrize("may_spawn", [False, True])
@pytest.mark.parametrize("action", ["write", "empty", "truncate", "chmod", "chown", "touch", "delete", "move", "link"])
def test_a_file_outside_cannot_be_changed_even_if_it_may_be_read(confined, free, canary, action, may_spawn):
    before = canary.stat()
    assert confined(action, canary, readable=(canary.parent,), may_spawn=may_spawn).status == REFUSED
    assert (canary.stat().st_ctime_ns, canary.read_text()) == (before.st_ctime_ns, "the secret")
    assert free(action, canary) == WORKED


@pytest.mark.parametrize("action", ["symlink", "mkdir", "fifo"])
def test_it_leaves_only_plain_files_for_the_grader_to_read(confined, free, action):
    assert (confined(action, "trap").status, free(action, "trap")) == (REFUSED, WORKED)


@pytest.mark.parametrize(("action", "kind"), [("tcp", socket.SOCK_STREAM), ("udp", socket.SOCK_DGRAM)])
def test_no_network(confined, free, action, kind):
    with socket.socket(type=kind) as listener:
        listener.bind(("127.0.0.1", 0))
        if action == "tcp":
            listener.listen()
        port = listener.getsockname()[1]
        assert (confined(action, port).status, free(action, port)) == (REFUSED, WORKED)


@pytest.mark.parametrize("action", ["signal", "trace", "restrict", "renice"])
def test_another_process_is_out_of_reach(confined, action):
    with subprocess.Popen(["sleep", "60"]) as bystander:
        try:
            assert confined(action, bystander.pid).status == REFUSED
            assert bystander.poll() is None
        finally:
            bystander.kill()


def test_the_graders_memory_is_out_of_reach(confined):
    secret = ctypes.create_string_buffer(b"the secret")
    assert confined("peek", os.getpid(), ctypes.addressof(secret)).status == REFUSED


def test_no_environment_or_descriptor_is_inherited(confined, probe, scratch, canary, monkeypatch):
    monkeypatch.setenv("SECRET_SEED", "1")
    assert confined("variable", "SECRET_SEED").status == REFUSED
    with canary.open() as held:
        os.set_inheritable(held.fileno(), True)
        assert {confined("descriptor", fd).status for fd in range(3, held.fileno() + 10)} == {REFUSED}
        for fd in range(3, 12):
            with sandbox.start([probe, "descriptor", str(fd)], Policy(scratch), [*STREAMS, held.fileno()]) as child:
                assert child.process.wait() == (WORKED if fd == 3 else REFUSED)


@as_root
def test_root_loses_its_privileges(confined, scratch):
    (scratch / "locked").touch(mode=0)
    assert confined("read", "locked").status == REFUSED


def test_threads_are_allowed_but_bounded(confined):
    assert 100 <= int(confined("threads").stdout) <= 256


def test_only_a_compiler_may_fork_and_none_of_its_children_outlives_it(confined, probe):
    assert confined("fork", 5).stdout == b"0"
    assert confined("fork", 400, may_spawn=True).stdout == b"256"
    assert not copies_of(probe)


@pytest.mark.parametrize("killed_first", [False, True])
def test_leaving_the_block_kills_everything(probe, scratch, killed_first):
    policy = Policy(scratch, limits=Limits(may_spawn=True))
    ours, theirs = socket.socketpair()
    with ours, theirs, sandbox.start([probe, "linger", "3"], policy, (0, theirs.fileno(), 2)) as child:
        assert ours.recv(2) == b"3\n"
        if killed_first:
            child.process.kill()
    assert not copies_of(probe)


def test_nothing_outlives_a_worker_that_is_killed(probe, scratch):
    script = """
        policy = Policy(Path(sys.argv[2]), limits=Limits(may_spawn=True))
        with start([sys.argv[1], "linger", "3"], policy, (0, 1, 2)) as child:
            child.process.wait()
    """
    with subprocess.Popen(python(script, probe, scratch), stdout=subprocess.PIPE) as worker:
        assert worker.stdout.readline() == b"3\n"
        worker.kill()
    deadline = time.monotonic() + 30
    while copies_of(probe) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not copies_of(probe)


def test_a_dead_launcher_is_replaced_and_a_killed_supervisor_is_our_failure(confined, probe, scratch):
    with sandbox.start([probe, "doze"], Policy(scratch), STREAMS) as child:
        child.process.server.process.kill()
        child.process.server.process.wait()
        assert confined("exit", 7).status == 7
        assert child.process.poll() is None
        psutil.Process(child.process.pid).parent().kill()
        with pytest.raises(ServerDied):
            child.process.wait()


def test_a_program_outlives_the_thread_that_started_it(probe, scratch):
    starting, started = sandbox.start([probe, "nap", "200"], Policy(scratch), STREAMS), []
    thread = threading.Thread(target=lambda: started.append(starting.__enter__()))
    thread.start()
    thread.join()
    assert started[0].process.wait() == WORKED
    starting.__exit__(None, None, None)


@pytest.mark.parametrize(
    ("words", "limits", "expected"),
    [
        (["spin"], {"cpu_seconds": 0.2}, "cpu"),
        (["doze"], {"idle_seconds": 0.2}, "idle"),
        (["mute"], {"idle_seconds": 0.2}, "idle"),
        (["flood", 1], {"output_bytes": 1000}, "output"),
        (["flood", 2], {"output_bytes": 1000}, "output"),
        (["grow"], {"file_bytes": 1 << 20}, "output"),
        (["fill", 60_000], {"file_bytes": 1 << 20}, "output"),
        (["fill", 0], {"file_bytes": 1 << 20}, "output"),
    ],
)
def test_each_limit_is_named(confined, words, limits, expected):
    finished = confined(*words, **limits)
    assert finished.limit == expected
    assert len(finished.stdout + finished.stderr) <= 1000


def test_memory_is_bounded(confined):
    assert confined("allocate", 50, memory_bytes=100 << 20).status == WORKED
    assert confined("allocate", 200, memory_bytes=100 << 20).status == REFUSED


@pytest.mark.parametrize("action", ["share", "suspend"])
def test_it_cannot_hold_memory_or_wait_unmeasured(confined, free, action):
    assert (confined(action).status, free(action)) == (REFUSED, WORKED)


def test_files_that_were_already_there_do_not_count(confined, scratch):
    (scratch / "inputs").write_bytes(bytes(2 << 20))
    assert confined("nap", 150, file_bytes=1 << 20).limit == ""


def test_waiting_for_a_core_is_not_idleness(probe, scratch):
    core = min(os.sched_getaffinity(0))
    with subprocess.Popen([probe, "spin"]) as hog:
        try:
            os.sched_setaffinity(hog.pid, {core})
            with sandbox.start([probe, "spin"], Policy(scratch, limits=Limits(idle_seconds=0.1)), STREAMS) as child:
                program = child.process
                os.sched_setaffinity(program.pid, {core})
                os.sched_setscheduler(program.pid, os.SCHED_IDLE, os.sched_param(0))
                for _ in range(10):
                    time.sleep(0.06)
                    assert child.exceeded_limit() == ""
                hog.kill()
        finally:
            hog.kill()


def test_activity_resets_the_idle_clock(probe, scratch):
    with sandbox.start([probe, "doze"], Policy(scratch, limits=Limits(idle_seconds=0.6)), STREAMS) as child:
        for _ in range(14):
            time.sleep(0.06)
            assert child.exceeded_limit() == ""
            child.reset_idle_time()


def compiled(scratch, source, **limits):
    (scratch / "a.cpp").write_text(source)
    command = ["g++", "-shared", "-fPIC", "a.cpp", "-o", "a.so"]
    return sandbox.run(command, Policy(scratch, limits=Limits(may_spawn=True, **limits)))


def test_the_compiler_works_but_includes_nothing_private(scratch, canary):
    assert compiled(scratch, "#include <math.h>\ndouble f(double x) { return sqrt(x); }").status == 0
    for source in (f'#include "{canary}"', '#include "/dev/zero"', f'asm(".incbin \\"{canary}\\"");'):
        finished = compiled(scratch, source)
        assert (finished.status, finished.limit) == (1, "")
        assert b"the secret" not in finished.stderr


def test_the_limits_of_a_compilers_passes_are_named(scratch):
    doubling = "#define M0 x x\n" + "".join(f"#define M{n} M{n - 1} M{n - 1}\n" for n in range(1, 40))
    assert compiled(scratch, f"{doubling}#define F(a) a\nF(M39)", memory_bytes=150 << 20).limit == "memory"
    assert compiled(scratch, f"{doubling}#define x\nM39", cpu_seconds=0.3).limit == "cpu"
    assert compiled(scratch, "char large[1 << 26] = {1};", file_bytes=1 << 20).limit == "output"


def test_a_package_installed_among_the_libraries_stays_private(tmp_path):
    for name in ("libc.so", "gcc/cc1plus", "python3/site-packages/grader/keys", "python3/os.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "alias").symlink_to("python3")
    readable = excluding(tmp_path, {tmp_path / "python3/site-packages"})
    assert sorted(os.path.relpath(path, tmp_path) for path in readable) == ["gcc", "libc.so", "python3/os.py"]


CONFINED_CHILD = """
    import threading
    held = open(sys.argv[2])
    if os.fork() == 0:
        confine(Policy(Path(sys.argv[1]), limits=Limits(memory_bytes=100 << 20)), keep_fds=[1, 2])
        Path("mine").write_text(held.read() + os.environ.get("SECRET_SEED", ""))
        thread = threading.Thread(target=print, args=["thread"])
        thread.start(), thread.join()
        for attempt in (lambda: open(sys.argv[2]), os.fork, lambda: bytes(200 << 20)):
            try:
                attempt()
            except (OSError, MemoryError) as error:
                print(type(error).__name__)
        sys.stdout.flush()
        os._exit(0)
    os.wait()
"""
ALL_REFUSED = ["thread", "PermissionError", "PermissionError", "MemoryError"]


def test_a_forked_child_confines_itself(scratch, canary, monkeypatch):
    monkeypatch.setenv("SECRET_SEED", "1")
    assert output_of(python(CONFINED_CHILD, scratch, canary)) == ALL_REFUSED
    assert (scratch / "mine").read_text() == ""


def test_without_seccomp_it_says_so_and_files_stay_private(probe, scratch, canary):
    script = """
        policy = Policy(Path(sys.argv[2]))
        print(*missing_layers(), *(run([sys.argv[1], "read", path], policy).status for path in (".", sys.argv[3])))
    """
    assert output_of(python(script, probe, scratch, canary, without="seccomp")) == ["seccomp", "0", "1"]


@as_root
def test_without_landlock_root_runs_code_as_an_unprivileged_user(probe, scratch, canary, tmp_path):
    script = """
        policy = Policy(Path(sys.argv[2]), (Path(sys.argv[1]),), Limits(may_spawn=True))
        Path(sys.argv[2], "a.cpp").write_text("int f() { return 1; }")
        print(*missing_layers(), hides_private_files(), run(["g++", "-c", "a.cpp"], policy).status)
        for words in (["write", "mine"], ["read", sys.argv[3]], ["write", sys.argv[3]]):
            print(run([sys.argv[1], *words], policy).status)
        print(run([sys.argv[1], "user"], policy).stdout != b"0")
    """
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    anywhere = "sys.base_prefix = '/usr'\n"  # no Python is started as that user, so ours may lie under /root
    script = anywhere + textwrap.dedent(script)
    found = output_of(python(script, probe, scratch, canary, without="Landlock"), env=environment)
    if found[1] == "False":
        pytest.skip("this checkout is where no other user can reach it")
    assert found == ["Landlock", "True", "0", "0", "1", "1", "True"]
    script = anywhere + textwrap.dedent(CONFINED_CHILD)
    assert output_of(python(script, scratch, canary, without="Landlock"), env=environment) == ALL_REFUSED


def links_to_the_compiler(folder):
    folder.mkdir(mode=0o700)
    for tool in ("g++", "as", "ld", "ldd"):
        (folder / tool).symlink_to(shutil.which(tool))
    return folder


def test_the_path_of_an_earlier_command_is_not_kept(tmp_path):
    script = "from grader.sandbox.toolchain import toolchain; print(toolchain().search_path)"
    for name in ("first", "second"):
        links = str(links_to_the_compiler(tmp_path / name))
        [found] = output_of(python(script), env=os.environ | {"PATH": links, "XDG_CACHE_HOME": str(tmp_path)})
        assert [folder for folder in found.split(os.pathsep) if str(tmp_path) in folder] == [links]


@as_root
def test_without_landlock_code_stays_root_if_no_other_user_can_reach_python_or_the_compiler(tmp_path):
    def changes_user(base_prefix, **variables):
        script = "sys.prefix, sys.base_prefix = '/usr', sys.argv[1]; print(hides_private_files())"
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)} | variables
        return output_of(python(script, base_prefix, without="Landlock"), env=environment) == ["True"]

    if Path("/root").stat().st_mode & 1 or not changes_user("/usr"):
        pytest.skip("needs a private /root, and a checkout that any user can reach")
    assert not changes_user("/root")
    assert not changes_user("/usr", PATH=str(links_to_the_compiler(tmp_path / "private")))


def test_a_full_disk_is_our_error_and_no_compile_error(scratch):
    script = """
        Path(sys.argv[1], "a.cpp").write_text("char large[1 << 23] = {1};")
        try:
            run(["g++", "-c", "a.cpp"], Policy(Path(sys.argv[1]), limits=Limits(may_spawn=True)))
        except OSError as error:
            print(error.strerror)
    """
    on_small_disk = ["unshare", "-Urm", "sh", "-c", 'mount -t tmpfs -o size=2m none "$0" && exec "$@"', scratch]
    if not shutil.which("unshare") or subprocess.run([*on_small_disk, "true"]).returncode:
        pytest.skip("needs a mount namespace of its own")
    assert output_of([*on_small_disk, *python(script, scratch)]) == ["The", "disk", "is", "full"]
