"""`mmgrade step`, and its page in a browser."""

import re
from functools import partial
from pathlib import Path

import pytest
from cases import commands
from support import FEW_SHAPES, mmgrade, solution, write_files

from grader.cuda.devices.cpu import CpuDevice
from grader.errors import UsageError
from grader.experiments.opening import open_runner
from grader.experiments.options import PRINTING
from grader.intake import read_path
from grader.records import Place
from grader.reports.step_links import step_link
from grader.result import Finding
from grader.rubric.load import load_rubric
from grader.stepping import read_request, step_page, walk_through, where_it_opens

SHOWS_ITS_VARIABLES = Path(__file__).with_name("shows_its_variables.cu").read_text()
# Presses the right arrow to the thread's end, and returns each of its lines with the variables after it.
WALK = """() => {
  const seen = [];
  for (let last = ""; last !== document.querySelector("#position").value; ) {
    last = document.querySelector("#position").value;
    const line = document.querySelector("#now h2").textContent.match(/\\d\\)? runs line (\\d+)/);
    const shown = [...(document.querySelector("#variables dl")?.querySelectorAll("[data-name]") ?? [])];
    const values = shown.map((each) => [each.dataset.name, each.textContent.split("→ ").at(-1)]);
    if (line) seen.push([Number(line[1]), Object.fromEntries(values)]);
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
  }
  return seen;
}"""


def walk_in(folder, files, rubric="launcher", size="19,21,35", cell=None, link=""):
    loaded = load_rubric(str(rubric))
    return walk_through(read_path(write_files(folder, files), loaded), loaded, read_request(size, cell, link))


@pytest.fixture
def walk(tmp_path):
    return partial(walk_in, tmp_path / "mine")


@pytest.fixture
def step(walk, visit):
    def open_page(*arguments, media=None, **options):
        page = visit(step_page(walk(*arguments, **options)), **media or {})
        page.wait_for_selector("#loading", state="detached")
        return page

    return open_page


def tiled(edit=None, base="launcher"):
    return commands.files_of({"id": "", "base": base, "edit": edit or {}})


def text(page, selector):
    return " ".join(page.inner_text(selector).split())


def variable(page, name):
    return page.inner_text(f'#variables [data-name="{name}"]')


def follow(page, x, y):
    for axis, value in (("x", x), ("y", y)):
        page.fill(f"#thread-{axis}", str(value))
        page.locator(f"#thread-{axis}").blur()


def test_the_variables_are_those_that_the_optimised_kernel_prints(step):
    files, shape = {"kernel.cu": SHOWS_ITS_VARIABLES}, (2, 3, 6)
    with open_runner(files, load_rubric("kernel").code, {}) as runner:
        (geometry,), binding = runner.standard_geometries(shape, None), runner.binding(shape, None, PRINTING)
        device, given = CpuDevice(runner.builds.device(shape, PRINTING).ptx), runner.probe(shape)
        output = device.launch(binding.launch(geometry, given, binding.upload(device, given))).output
    page, show_lines = step(files, "kernel", "2,3,6"), SHOWS_ITS_VARIABLES.split("\n")
    for x, y in ((0, 0), (1, 1), (2, 0), (5, 1)):
        printed = [
            row.replace(", ", ",").split()[2:] for row in output.splitlines() if row.startswith(f"0 {16 * y + x} ")
        ]
        follow(page, x, y)
        page.keyboard.press("Home")
        seen = page.evaluate(WALK)
        shown = [(line, values) for line, values in seen if "SHOW(" in show_lines[line - 1]]
        assert [line for line, _ in shown] == [int(line) for line, *_ in printed] and len(printed) > 10
        for (line, values), (_, names, *wanted) in zip(shown, printed, strict=True):
            got = [float({"true": 1, "false": 0}.get(values[name], values[name])) for name in names.split(",")]
            assert got == pytest.approx(list(map(float, wanted)), rel=1e-5), (x, y, line, names)
        assert not any("later" in values for _, values in shown)
        at_the_store = seen[-1][1]
        assert {"kept", "k", "term", "inside"}.isdisjoint(at_the_store) and float(at_the_store["h"]) == x / 2
        assert at_the_store["m.data"] == "&M[0]" and "sums[0][0]" not in seen[1][1]


def test_the_command_writes_a_page_that_steps_by_line_turn_and_barrier(tmp_path, visit):
    write_files(tmp_path, tiled())
    done = mmgrade("step", ".", "--rubric", "launcher", "--size", "19,21,35", "--cell", "17,33", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "") and "It opens at P[17][33]" in done.stdout
    page = visit(tmp_path / ".mmgrade-check" / "step.html", color_scheme="dark")
    page.wait_for_selector("#loading", state="detached")
    assert "which is right" in text(page, "#inspector") and not page.locator(".fault").count()
    page.keyboard.press("b")
    assert text(page, "#now h2") == "Thread (1, 1) of block (2, 1) waits at the barrier on line 13"
    for key in ("ArrowRight", "ArrowRight", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp"):
        page.keyboard.press(key)
    assert (variable(page, "k"), variable(page, "row")) == ("2", "17")
    assert re.search(
        r"reads a\[1\]\[2\] = \S+ from M\[17\]\[2\] reads b\[2\]\[1\] = \S+ from N\[2\]\[33\]", text(page, "#now")
    )
    page.get_by_label("Next turn of the loop on line 10").click()
    assert "from M[17][18]" in text(page, "#now") and "turn 2 of the loop on line 10" in text(page, "#variables")
    page.locator("#shared canvas").first.focus()
    page.keyboard.press("ArrowRight")
    assert "Thread (3, 1) stored it on line 11, from M[17][19]" in text(page, "#inspector")
    page.keyboard.press("Enter")
    assert text(page, "#now h2") == "Thread (3, 1) of block (2, 1) runs line 11"
    page.locator("#global canvas").last.click(position={"x": 24, "y": 15})
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")  # which steps, since a click leaves the keyboard with the page
    assert text(page, "#now h2") == "Thread (0, 0) of block (0, 0) runs line 6"


def test_a_race_shows_both_accesses(step):
    page = step(tiled({"__syncthreads();  // the tiles are used up": ""}))
    first, second = (" ".join(side.split()) for side in page.locator("#race .sides > div").all_inner_texts())
    element = re.search(r"reads (a\[\d+\]\[\d+\])", first)[1]
    assert "on line 15, in turn 1 of the loop on line 10" in first
    assert f"writes {element}" in second and "on line 11, in turn 2 of the loop on line 10" in second
    page.locator("#race button").first.click()
    assert f"reads {element}" in text(page, "#now")


@pytest.fixture(scope="module")
def two_mistakes(tmp_path_factory):
    files = tiled({"row < rows && at + tx < inner ?": "at + tx < inner ?", "ty) * cols + col]": "ty) * inner + col]"})
    return walk_in(tmp_path_factory.mktemp("two"), files)


def test_each_finding_opens_at_its_thread_and_moment(two_mistakes, visit):
    page = visit(step_page(two_mistakes))
    page.wait_for_selector("#loading", state="detached")
    assert (
        "reads M[399], past the end of M, which has 399 elements" in text(page, "#now")
        and variable(page, "row") == "19"
    )
    page.click("text=P[1][2] is wrong")
    assert "multiplies M[1][1] by N[0][23]" in text(page, "#findings") and "from N[0][23]" in text(page, "#now")
    assert variable(page, "k") == "1"


def link_to(code, line, message="", seen_on=None, has_company=True):
    seen_at = seen_on and Place("matmul.cu", seen_on)
    found = Finding(code, "error", message, line and "matmul.cu", line, seen_at=seen_at)
    return step_link(found, [found, *[Finding("race", "error", "")] * has_company])


@pytest.mark.parametrize(
    ("link", "now", "said"),
    [
        (link_to("out-of-bounds", 7, seen_on=11), "runs line 11 reads M[399], past", "other mistakes run here too"),
        (link_to("wrong-result", 12), "Thread (2, 1) of block (0, 0) runs line 12", "another mistake may hide this"),
        (link_to("wrong-result", 26), "from N[0][23]", "No thread that we recorded runs line 26"),
        (link_to("wrong-result", None, seen_on=15), "from N[0][23]", ""),
        (link_to("wrong-result", 12, has_company=False), "from N[0][23]", ""),
        (link_to("out-of-bounds", None, seen_on=15), "runs line 15", "did not show in these runs"),
        (link_to("race", None), "Thread (0, 0) of block (0, 0)", "did not show at the small sizes"),
        (link_to("bad-launch", 25), "runs line 11 reads M[399], past", "your host code, at matmul.cu:25"),
    ],
    ids=range(8),
)
def test_a_link_opens_at_its_own_fault_or_says_that_it_does_not(two_mistakes, visit, link, now, said):
    page = visit(step_page(two_mistakes._replace(request=read_request(None, None, link))))
    page.wait_for_selector("#loading", state="detached")
    note = "".join(page.locator("#opening").all_inner_texts())
    assert now in text(page, "#now") and said in note and bool(note) == bool(said)


def test_one_of_several_mistakes_opens_in_the_turn_that_goes_wrong(step):
    page = step(tiled({"inner + at + tx]": "inner + tx]", "sum = 0": "sum = 1"}), link=link_to("wrong-result", 11))
    assert "runs line 11 reads M[1][2]" in text(page, "#now") and variable(page, "at") == "16"


def test_a_note_on_the_only_mistake_does_not_speak_of_others():
    cause, note = (Finding("wrong-result", severity, "", "matmul.cu", 7) for severity in ("error", "note"))
    assert not read_request(None, None, step_link(note, [cause, note])).finding.has_company


def test_a_link_opens_at_the_size_that_its_finding_names(walk, tmp_path):
    write_files(tmp_path, {"few.yaml": FEW_SHAPES % "launcher"})
    link = link_to("wrong-result", 10, "With blocks of 64 x 64 x 1: At (19 x 50)(50 x 70), P is wrong. At 64 x 64 too.")
    found = walk(tiled({"float sum = 0": "float sum = 1"}), tmp_path / "few.yaml", size=None, link=link)
    assert [scene.run.test_input.shape for scene in found.scenes] == [(19, 50, 70)]


def test_an_input_that_never_reached_the_device_is_named_with_the_call_that_failed(step):
    ((name, source),) = load_rubric("libwb").code.solution.items()
    line = source[: source.index("cudaMemcpyHostToDevice")].count("\n") + 1
    page = step({name: source.replace("cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost", 1)}, "libwb")
    assert f"at {name}:{line}, cudaMemcpy fails" in text(page, "#findings")
    assert "M never reached the device" in text(page, "#findings") and "M 19 × 21" in text(page, "#global")


def test_cooperative_groups_add_no_steps_or_variables_of_their_own(walk):
    source = tiled({"threadIdx.x": "group.thread_index().x"})["matmul.cu"]
    source = source.replace("__shared__", "auto group = cooperative_groups::this_thread_block(); __shared__", 1)
    timeline = (
        walk({"matmul.cu": "#include <cooperative_groups.h>\n" + source}, size="3").scenes[0].launches[0].timeline
    )
    assert {step.place.file for step in timeline.steps} == {"matmul.cu"}
    assert {variable.name for variable in timeline.variables}.isdisjoint({"group", "vx"})


def test_a_wrong_cell_is_not_put_down_to_a_read_out_of_bounds_which_adds_nothing(walk):
    kernel = """int row = threadIdx.y, col = threadIdx.x; float sum = 1;
    for (int k = 0; k <= M.width; k++) sum += M.elements[row * M.width + k] * N.elements[k * N.width + col];
    P.elements[row * P.width + col] = sum;"""
    stray, wrong = walk(solution(kernel=kernel), "mp1.1", size="16").scenes[0].faults
    assert stray.finding.code == "out-of-bounds" and "multiplies" not in wrong.finding.message


def test_the_warps_show_who_waits_and_who_has_left(step):
    page = step(tiled({"    float sum = 0;": "    float sum = 0;\n    if (col >= cols) return;"}))
    page.click("text=Some threads return before this barrier")
    assert text(page, "#now h2") == "Thread (3, 0) of block (2, 0) has left, after line 10, and others run line 14"
    page.locator("#warps canvas").focus()
    page.keyboard.press("ArrowLeft")
    assert text(page, "#now h2") == "Thread (2, 0) of block (2, 0) waits at the barrier on line 14"


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (
            {"(cols + TILE - 1) / TILE": "cols / TILE"},
            r"P\[0\]\[32\].*32 along x.*35 columns.*has no thread for this cell",
        ),
        (
            {"rows && col < cols)\n": "rows && col < rows)\n"},
            r"P\[0\]\[19\].*puts thread \(3, 0\) of block \(1, 0\) on",
        ),
        ({"at += TILE": "at += 2 * TILE"}, "no product for k = 16, 17"),
        ({"float sum = 0": "float sum"}, "variable sum is used before it is set"),
        (
            {"__syncthreads();  // the tiles are full": "if (tx) __syncthreads(); else\n __syncthreads();"},
            "do not meet",
        ),
        ({"at += TILE": "at += 0"}, "never finishes"),
    ],
)
def test_it_starts_at_the_fault_and_explains_it(step, edit, said):
    assert re.search(said, text(step(tiled(edit)), "#findings"))


def test_it_finds_the_size_that_shows_a_fault_and_never_a_hidden_one(walk, tmp_path):
    hidden = "long-inner-side: {size: [4, 5, 6], m: m.txt, n: n.txt, hidden: true}"
    rubric = (FEW_SHAPES % "launcher").replace("long-inner-side: null", hidden)
    write_files(tmp_path, {"few.yaml": rubric, "m.txt": "1 " * 20, "n.txt": "2 " * 30})
    found = walk(tiled({"ty) * cols + col]": "ty) * inner + col]"}), tmp_path / "few.yaml", size=None)
    assert [scene.run.test_input.shape for scene in found.scenes] == [(19, 50, 70)]


def test_several_launches_of_a_template_with_dynamic_shared_memory(step):
    source = """template <int PART>
    __global__ void columns(const float* M, const float* N, float* P, int inner, int cols) {
        extern __shared__ float mine[];
        for (int k = threadIdx.x; k < inner; k += blockDim.x) mine[k] = M[blockIdx.x * inner + k];
        __syncthreads();
        for (int col = 2 * threadIdx.x + PART; col < cols; col += 2 * blockDim.x) {
            float sum = 0;
            for (int k = 0; k < inner; k++) sum += mine[k] * N[k * cols + col];
            P[blockIdx.x * cols + col] = sum;
        }
    }
    void matmul(const float* M, const float* N, float* P, int rows, int inner, int cols) {
        columns<0><<<rows, 8, 4 * inner>>>(M, N, P, inner, cols);
        columns<1><<<rows, 8, 4 * inner>>>(M, N, P, inner, cols);
    } // </script><b id=markup>"""
    page = step({"matmul.cu": source}, cell="2,19")
    assert page.locator("#launch option:checked").inner_text() == "2 of 2: columns<1>"
    page.click('#code [data-line="8"]')
    page.keyboard.press("ArrowRight")
    assert "Thread 1 of block 2 runs line 8 reads mine[0]" in text(page, "#now") and "from M[2][0]" in text(
        page, "#now"
    )
    assert not page.locator("#markup").count()


def test_cuda_in_python_has_its_own_lines_and_variables(step):
    files = tiled(base="cupy")
    page = step(files, "python", cell="1,2")
    page.keyboard.press("b")
    line = int(text(page, "#now h2").split()[-1])
    assert "__syncthreads" in files["matmul.py"].split("\n")[line - 1] and variable(page, "col") == "2"


def test_host_code_that_launches_nothing_gets_our_launch(step):
    page = step(solution(host=""), "mp1.1", size="16")
    assert "a launch of ours" in text(page, "#findings") and "which is right" in text(page, "#inspector")


def test_code_that_does_not_compile_gets_the_compilers_findings(tmp_path):
    write_files(tmp_path, tiled({"float sum": "flaot sum"}))
    done = mmgrade("step", ".", "--rubric", "launcher", cwd=tmp_path)
    assert done.returncode == 1 and "matmul.cu:9: error" in done.stderr and not list(tmp_path.rglob("*.html"))


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"size": "2000,2000,2000"}, "at most 256"),
        ({"size": "0,1,2"}, "at least 1"),
        ({"link": "{"}, "cannot be read"),
        ({"size": "3x4"}, "three whole numbers"),
        ({"cell": "19,0"}, "P has no cell 19,0"),
        ({"rubric": "mp1.1"}, "The nearest is 35,35,35"),
        ({"rubric": "tiling-worksheet"}, "has no code"),
    ],
)
def test_refusals(walk, options, said):
    with pytest.raises(UsageError, match=said):
        walk(tiled(), **options)


def test_a_refused_launch_is_named_and_ours_stands_in_if_we_know_the_kernels_parameters(walk):
    refused = {"dim3 block(TILE, TILE)": "dim3 block(64, 64)"}
    found = walk(tiled(refused))
    assert "at matmul.cu:26, a GPU refuses this launch" in step_page(found)
    assert where_it_opens(found).startswith("It opens at P[0][0]. No kernel ran under your host code")
    unknown = {"__global__ void matmul_kernel(": "__global__ void matmul_kernel(char*, char*, ", ">>>(": ">>>(0, 0, "}
    with pytest.raises(UsageError, match=r"matmul.cu:26.*64 x 64 x 1 threads"):
        walk(tiled(refused | unknown))
