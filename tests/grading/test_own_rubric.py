"""An instructor's own rubric, starting with the steps in the manual."""

import re
import shlex
import textwrap

from support import ROOT, labelled, mmgrade, solution, write_files

import grader
from grader.rubric.inputs import demo_inputs


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    return [textwrap.dedent(block) for block in found]


def grade(folder, rubric, files, device="cpu"):
    write_files(folder, {"mine.yaml": rubric})
    upload = write_files(folder / "upload", files)
    return grader.grade_submission(upload, grader.load_rubric(folder / "mine.yaml"), device=device)


def test_the_manual_leads_from_nothing_to_grades(tmp_path):
    prints_its_input = 'for (int i = 0; i < WM * HM; i++) printf("%.7g ", M.elements[i]);\n' + (
        "MatrixMulKernel<<<1, dim3(WP, HP)>>>(Md, Nd, Pd);"
    )
    write_files(tmp_path, {"course.yaml": blocks("rubrics.md", "yaml")[0]})
    answers = {"answers.txt": "1. 32 times\n2. 1:1\n3. A block has at most 1024 threads.\n"}
    write_files(tmp_path / "uploads" / "nosy", solution(launch=prints_its_input) | answers)
    for command in blocks("rubrics.md", "sh"):
        run = mmgrade(*shlex.split(command)[1:], cwd=tmp_path)
        assert run.returncode == 0, run.stderr

    assert "#define MATRIX_SIZE 32" in (tmp_path / "handout" / "matrixmul.h").read_text()
    result = grader.read_result(tmp_path / "grades" / "nosy" / "result.json")
    scores = {id: criterion.score for id, criterion in result.criteria.items()}
    assert scores == {"demo": 15, "cuda_calls": 20, "thread_ids": 20, "q1": 15, "q2": 20, "q3": 0}
    assert result.criteria["q3"].status == "review" and len(result.criteria["demo"].items) == 5
    shown = "".join(path.read_text() for path in (tmp_path / "grades" / "nosy").iterdir())
    hidden = [p for p in demo_inputs(grader.load_rubric(tmp_path / "course.yaml").code) if p.hidden]
    assert result.details.output and not any(f"{p.m[0, 0]:.7g} {p.m[0, 1]:.7g}" in shown for p in hidden)


def test_nobody_is_graded_if_the_model_solution_fails(tmp_path):
    write_files(tmp_path, {"mine.yaml": "extends: mp1.1\ncode: {solution: model}"})
    write_files(tmp_path / "model", solution(launch="MatrixMulKernel<<<1, dim3(WP, HP)>>>(Nd, Md, Pd);"))
    run = mmgrade("grade", ROOT / "submissions", "--rubric", tmp_path / "mine.yaml", "--out", tmp_path / "out")
    assert run.returncode == 2
    assert "the model solution earns 0 of 25 for demo" in run.stderr
    assert not list((tmp_path / "out").glob("*/result.json"))


def test_two_inputs_that_read_as_a_double_equal_a_cell_of_p_are_no_uploaded_product(tmp_path):
    rubric = "extends: tiled\ncode: {inputs: {lookalike-17: {size: 64, values: signed}}}"
    result = grade(tmp_path, rubric, solution(**labelled("tiled-code")[0]))
    assert result.criteria["demo"].status == "passed"


def test_a_bare_kernel_with_its_own_signature(tmp_path, device_kind):
    kernel = """
    __global__ void sgemm(int rows, int cols, int inner, const float* a, const float* b, float* c) {
        int row = blockIdx.y * 8 + threadIdx.y, col = blockIdx.x * 32 + threadIdx.x;
        if (row >= rows || col >= cols) return;
        float sum = 0;
        for (int k = 0; k < inner; k++) sum += a[row * inner + k] * b[k * cols + col];
        c[row * cols + col] = sum;
    }"""
    for folder in ("my-starter", "my-solution"):
        write_files(tmp_path / folder, {"kernel.cu": "// Nothing yet."})
    rubric = next(block for block in blocks("rubrics.md", "yaml") if block.startswith("extends: kernel"))
    assert grade(tmp_path, rubric, {"kernel.cu": kernel}, device_kind).score == 65

    result = grade(tmp_path, rubric, {"kernel.cu": kernel.replace("k * cols", "k * inner")}, device_kind)
    assert result.criteria["demo"].score == 10, "only the two square inputs are right"
    assert "size-dependent" in {finding.code for finding in result.findings}


def test_speed_counts_only_on_a_gpu(tmp_path, device_kind):
    rubric = "extends: tiled\ncriteria: {speed: {points: 5, share_of_reference: 0.1}}"
    result = grade(tmp_path, rubric, grader.load_rubric("tiled").code.solution, device_kind)
    assert result.criteria["speed"].status == {"cpu": "review", "gpu": "passed"}[device_kind]
    assert ["Not timed" in row.note for row in result.details.timings] == [device_kind == "cpu"] * 2


def test_whole_number_inputs_with_zeros_and_repeats(tmp_path):
    identity = "\n".join(",".join("1" if row == col else "0" for col in range(16)) for row in range(16))
    write_files(tmp_path, {"identity.csv": identity, "digits.txt": " ".join(str(i * 7 % 10) for i in range(256))})
    rubric = "extends: mp1.1\ncode: {inputs: {a: {m: identity.csv, n: digits.txt}, b: {m: digits.txt, n: digits.txt}}}"
    result = grade(tmp_path, rubric, solution())
    assert (result.score, result.status, result.measured.loads_per_element) == (65, "review", 16), "no answers"


def test_a_missing_output_file_goes_to_review(tmp_path):
    files = solution()
    files["matrixmul.cu"] = files["matrixmul.cu"].replace("argc == 2 || argc == 4", "argc == 2")
    demo = grade(tmp_path, "extends: mp1.1", files).criteria["demo"]
    assert (demo.score, demo.status) == (25, "review")


def test_the_python_example_in_the_manual(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(blocks("commands.md", "python")[0], {})
    assert capsys.readouterr().out.startswith("70.0 partial\n")
