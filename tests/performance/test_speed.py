"""Estimates and points for speed, as instructors and students meet them."""

import json
import threading
from contextlib import nullcontext

import pytest
from msgspec.structs import replace
from support import mmgrade, write_files

import grader
from grader.cuda.devices.cpu import CpuDevice
from grader.cuda.devices.gpu.turns import gpu_alone, gpu_shared
from grader.errors import UsageError
from grader.experiments import timing
from grader.experiments.estimates import estimate_large_sizes
from grader.experiments.opening import open_runner
from grader.performance.estimator import Estimator
from grader.reports import student_page
from grader.review.agenda import Agenda
from grader.review.store import ReviewStore
from grader.standalone import ProgramOptions, SourceSet, run_program

SMALL = """\
format: 1
name: fast
extends: launcher
code: {size: 16, other_sizes: [5], large_sizes: [2048], inputs: {square: {size: 16}, long-inner-side: null,
       ragged-square: null, ragged-wide: null, ragged-tall: null}}
"""
TIERS = "criteria: {speed: {points: 10, tiers: [{milliseconds: 20, share: 0.5}, {gflops: 2000, share: 1}]}}\n"
BY_CUBLAS = (
    "criteria: {speed: {points: 10, tiers: [{share_of_cublas: 0.02, share: 0.5}, {share_of_cublas: 0.6, share: 1}]}}"
)
KERNEL = """\
__global__ void matmul_kernel(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    int row = blockIdx.ROW * blockDim.ROW + threadIdx.ROW, col = blockIdx.COL * blockDim.COL + threadIdx.COL;
    if (row >= rows || col >= cols) return;
    float sum = 0;
    for (int k = 0; k < TERMS; k++)
        sum += m[row * inner + k] * n[k * cols + col];
    p[row * cols + col] = sum;
}
void matmul(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    for (int turn = 0; turn < TURNS; turn++)
        matmul_kernel<<<dim3((cols + WIDE - 1) / WIDE, (rows + 7) / 8), dim3(WIDE, 8)>>>(m, n, p, rows, inner, cols);
}
"""
TILED = """\
#define T 16
__global__ void matmul_kernel(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    __shared__ float a[T][T], b[T][T + 4];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * T + y, col = blockIdx.x * T + x;
    float sum = 0;
    for (int t = 0; t < inner; t += T) {
        a[y][x] = row < rows && t + x < inner ? m[row * inner + t + x] : 0;
        b[x][y] = t + y < inner && col < cols ? n[(t + y) * cols + col] : 0;
        __syncthreads();
        for (int k = 0; k < T; k++) sum += a[y][k] * b[x][k];
        __syncthreads();
    }
    a[y][x] = sum;
    __syncthreads();
    row = blockIdx.y * T + x, col = blockIdx.x * T + y;
    if (row < rows && col < cols) p[row * cols + col] = a[x][y];
}
void matmul(const float* m, const float* n, float* p, int rows, int inner, int cols)
{
    matmul_kernel<<<dim3((cols + T - 1) / T, (rows + T - 1) / T), dim3(T, T)>>>(m, n, p, rows, inner, cols);
}
"""


def upload(**changes):
    text = KERNEL
    for name, value in ({"ROW": "y", "COL": "x", "WIDE": 32, "TERMS": "inner", "TURNS": 1} | changes).items():
        text = text.replace(name, str(value))
    return {"matmul.cu": text}


def grade(folder, files, keys=TIERS, device="cpu"):
    write_files(folder, {"rubric.yaml": SMALL + "questions: null\n" + keys})
    return grader.grade_submission(
        write_files(folder / "work", files), grader.load_rubric(folder / "rubric.yaml"), device=device
    )


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """An H100 takes about 2.7 ms for the first two, and 35 ms for the third."""
    folder = tmp_path_factory.mktemp("speed")
    uploads = {"fast": upload(), "timing-loop": upload(TURNS=3), "down-columns": upload(ROW="x", COL="y")}
    uploads["wrong"] = upload(TERMS="inner - 1")
    for student, files in uploads.items():
        write_files(folder / "class" / student, files)
    rubric = write_files(folder, {"rubric.yaml": SMALL + "questions: null\n" + TIERS}) / "rubric.yaml"
    done = mmgrade(
        "grade", folder / "class", "--rubric", rubric, "--out", folder / "out", "--jobs", 1, "--device", "cpu"
    )
    assert done.returncode == 0, done.stderr
    return folder / "out", {
        student: grader.read_result(folder / "out" / student / "result.json") for student in uploads
    }


def test_an_estimate_only_suggests_a_score(graded):
    _, results = graded
    speed = {
        student: (each.criteria["speed"].status, each.criteria["speed"].score) for student, each in results.items()
    }
    assert speed == {
        "fast": ("review", 10),
        "timing-loop": ("review", 10),
        "down-columns": ("review", 0),
        "wrong": ("failed", 0),
    }


def test_only_a_right_product_has_estimates_and_a_timing_loop_counts_once(graded):
    out, results = graded
    (entry,) = json.loads((out / "fast" / "result.json").read_text())["estimates"]
    assert (entry["size"], entry["gpu"], entry["limited_by"]) == (2048, "H100", "global memory")
    assert results["timing-loop"].estimates[0].milliseconds == entry["milliseconds"]
    assert results["wrong"].estimates == ()


def test_advice_comes_in_the_order_of_the_time_that_it_would_save(tmp_path):
    """Lines 9 and 17 have worse conflicts than line 11 has, and line 17 is uncoalesced, but they run far less often."""
    result = grade(tmp_path, {"matmul.cu": TILED}, keys="")
    assert [(each.code, each.line) for each in result.findings] == [("bank-conflict", 11), ("uncoalesced", 17)]


def test_the_report_has_the_costliest_line_and_the_roofline(graded):
    out, results = graded
    why = results["down-columns"].estimates[0].why
    assert why.lines[0].place.line == 7
    assert {name: point.flops_per_byte for name, point in why.roofline.items()} == {
        "yours": 0.25,
        "plain": 0.25,
        "reference": 4,
    }
    assert 'class="roofline"' in (out / "down-columns" / "report.html").read_text()


def test_estimates_far_from_an_edge_are_confirmed_together(graded):
    items = Agenda(ReviewStore(graded[0]).read()).items()
    assert {item.students for item in items} == {("fast", "timing-loop"), ("down-columns",)}
    assert [graded[1][student].criteria["speed"].group for student in ("fast", "down-columns")] == ["estimated", ""]


def test_the_class_page_ranks_the_kernels(graded, browser):
    page = browser.new_page()
    page.goto((graded[0] / "index.html").as_uri())
    rows = [row.locator("td, th").all_text_contents() for row in page.locator("#ranking tr:has(a)").all()]
    assert [(rank, name, source) for rank, name, _, _, source, _ in rows] == [
        ("1", "fast", "an estimate"),
        ("1", "timing-loop", "an estimate"),
        ("3", "down-columns", "an estimate"),
    ]


def test_a_failed_estimate_changes_no_grade(tmp_path, monkeypatch):
    monkeypatch.setattr(Estimator, "launch", lambda *_: 1 / 0)
    result = grade(tmp_path, upload(), keys="")
    assert (result.status, result.score, result.estimates[0].milliseconds) == ("graded", result.max_score, None)
    assert "No estimate" in student_page(result)


def test_check_shows_the_change_and_hides_what_would_answer_a_question(tmp_path):
    rubric = write_files(tmp_path, {"rubric.yaml": SMALL}) / "rubric.yaml"
    for files in (upload(ROW="x", COL="y"), upload()):
        work = write_files(tmp_path / "work", files)
        done = mmgrade("check", work, "--rubric", rubric, "--out", tmp_path / "out", "--device", "cpu")
    said = " ".join(done.stdout.split())
    assert "not measured" in said and "limited by global memory" in said and "x faster than at your last check" in said
    assert grader.read_result(tmp_path / "out" / "result.json").estimates[0].why is None
    assert 'class="roofline"' not in (tmp_path / "out" / "report.html").read_text()


def test_a_libwb_main_is_estimated_at_4096_without_its_inputs(tmp_path):
    keys = SMALL.replace("launcher", "libwb").replace("2048", "4096")
    rubric = grader.load_rubric(write_files(tmp_path, {"rubric.yaml": keys}) / "rubric.yaml")
    (estimate,) = grader.grade_submission(
        write_files(tmp_path / "work", rubric.code.solution), rubric, device="cpu"
    ).estimates
    assert estimate.why.roofline["yours"].flops_per_byte == 4


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ("criteria: {speed: {points: 1, tiers: [{share: 1}]}}", "either gflops or milliseconds"),
        ("criteria: {speed: {points: 1, tiers: [{share: 1, gflops: 1, size: 1024}]}}", "not one of code.large_sizes"),
        ("criteria: {speed: {points: 1, tiers: [{share: 0.5, gflops: 1}]}}", "nobody could earn full points"),
        ("parts: {a: {code: {type: int}, " + BY_CUBLAS + "}}", "types that cuBLAS multiplies"),
        ("parts: {a: {code: {estimate_for: {sm: 80}}}}", "estimate_for"),
    ],
)
def test_a_rubric_with_impossible_tiers_or_an_unknown_figure_is_refused(tmp_path, keys, complaint):
    with pytest.raises(UsageError, match=complaint):
        grade(tmp_path, upload(), keys)


@pytest.mark.parametrize(
    ("device", "status"), [("cpu", "review"), pytest.param("gpu", "partial", marks=pytest.mark.gpu)]
)
def test_a_tier_may_be_a_share_of_cublas(tmp_path, device, status):
    """The plain kernel reaches about an eighth of cuBLAS's speed."""
    speed = grade(tmp_path, upload(), BY_CUBLAS, device).criteria["speed"]
    if "not installed" in speed.reason:
        pytest.skip("needs cuBLAS")
    assert (speed.score, speed.status) == (5, status)


def test_events_in_run_count_the_estimate_and_name_a_kernel_that_has_none(tmp_path):
    program = (
        upload()["matmul.cu"]
        + """
        __global__ void follows(int* at) { at[at[0]] = 0; }
        int main() {
            float *p, elapsed;
            cudaEvent_t start, stop;
            cudaMalloc(&p, 1 << 20), cudaMemset(p, 0, 1 << 20), cudaEventCreate(&start), cudaEventCreate(&stop);
            for (int inner : {100, 4000}) {
                cudaEventRecord(start), matmul(p, p, p + 200000, 1, inner, 32), cudaEventRecord(stop);
                cudaEventSynchronize(stop), cudaEventElapsedTime(&elapsed, start, stop), printf("%f ", elapsed);
            }
            follows<<<1, 1>>>((int*)p), cudaFree(p);
        }"""
    )
    result = run_program(SourceSet({"main.cu": program}, ("main.cu",)), ProgramOptions(tmp_path))
    short, long = map(float, result.output.split())
    assert 3 * short < long
    assert "an estimate" in result.notes[0] and "does not cover follows" in result.notes[0]


class CpuAsGpu(CpuDevice):
    """Stands in for a GPU on which a launch takes 9 ms the first time, and `again` ms after that."""

    fault, again = None, 8

    def launch(self, launch):
        return replace(super().launch(launch), milliseconds=9)

    def time(self, launch):
        return self.again

    def time_cublas(self, *_):
        return None


ON_THE_HOST = """if (rows == 48) {
    static float a[48 * 48], b[48 * 48], c[48 * 48];
    cudaMemcpy(a, m, sizeof a, cudaMemcpyDefault), cudaMemcpy(b, n, sizeof b, cudaMemcpyDefault);
    for (int i = 0; i < 48 * 48 * 48; i++) c[i / 48] += a[i / 48 / 48 * 48 + i % 48] * b[i % 48 * 48 + i / 48 % 48];
    matmul_kernel<<<1, 1>>>(m, n, p, 0, 0, 0), cudaMemcpy(p, c, sizeof c, cudaMemcpyDefault);
} else for (int turn"""
WITH_CUBLAS = """cublasHandle_t h; float one = 1, zero = 0, *to = p;
if (rows == 48) cublasCreate(&h), ELSEWHERE,
    cublasSgemm(h, CUBLAS_OP_N, CUBLAS_OP_N, 48, 48, 48, &one, n, 48, m, 48, &zero, to, 48);
for (int turn = rows == 48 && to == p"""
HEADER = {"__global__": "#include <cublas_v2.h>\n__global__", "for (int turn = 0": WITH_CUBLAS}


@pytest.mark.parametrize(
    ("changes", "again", "outcome", "milliseconds"),
    [
        ({"TURNS": 3}, 8, "timed", 8),
        ({}, 0.1, "timed", 9),
        ({"TERMS": "min(inner, 47)"}, 8, "wrong-when-large", None),
        ({"for (int turn": ON_THE_HOST}, 8, "no-launch", None),
        (HEADER | {"ELSEWHERE": "cudaMalloc(&to, 4 * 48 * 48)"}, 8, "timed", 8),
        (HEADER | {"ELSEWHERE": "0"}, 8, "no-launch", None),
    ],
)
def test_only_checked_work_on_the_device_is_timed(monkeypatch, changes, again, outcome, milliseconds):
    monkeypatch.setattr(CpuAsGpu, "again", again)
    monkeypatch.setattr(timing, "open_gpu", lambda ptx, **_: nullcontext(CpuAsGpu(ptx)))
    with open_runner(upload(**changes), replace(grader.load_rubric("launcher").code, large_sizes=(48,)), {}) as runner:
        runs = [runner.run_program(runner.probe((16, 16, 16))).kernel_run]
        (timed,) = timing.time_large_sizes(runner, runs, list(estimate_large_sizes(runner, [(48, 48, 48)])), "gpu")
    assert (timed.outcome, timed.student) == (outcome, milliseconds)


def test_nobody_shares_the_gpu_while_one_worker_has_it_alone():
    events = []

    def share():
        with gpu_shared():
            events.append("other")

    other = threading.Thread(target=share)
    with gpu_alone():
        other.start()
        other.join(0.2)
        with gpu_shared():  # its own calls go through
            events.append("own")
    other.join()
    assert events == ["own", "other"]


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("changes", "status"), [({}, "passed"), ({"TURNS": 3}, "passed"), ({"TERMS": "min(inner, 2047)"}, "failed")]
)
def test_a_gpu_times_only_a_product_that_is_right_at_the_large_size(tmp_path, changes, status):
    keys = "criteria: {speed: {points: 10, share_of_reference: 0.4}}"
    result = grade(tmp_path, upload(**changes), keys, device="gpu")
    assert (result.criteria["speed"].status, result.details.timings[0].student is not None) == (
        status,
        status == "passed",
    )
