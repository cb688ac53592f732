"""What is charged, and what is said, where the search is not involved."""

from support import ROOT, solution

from grader import load_rubric
from grader.grading import examine, judge
from grader.intake import Submission


def graded(rubric_name, sources):
    rubric = load_rubric(rubric_name)
    submission = Submission("ada", "", rubric.code.starter | sources)
    return judge(examine(submission, rubric, "cpu", may_search=False), rubric)


def items(result, criterion):
    return {item.id: item for item in result.criteria[criterion].items}


def test_without_cuda_calls_a_launch_that_is_wrong_at_one_shape_costs_two_points():
    right = (ROOT / "reference/launcher/solution/matmul.cu").read_text()
    slipped = right.replace("(cols + block.x - 1) / block.x", "cols / 16 + (inner % 16 != 0)")
    result = graded("launcher", {"matmul.cu": slipped})
    sizes = items(result, "thread_ids")["sizes"]
    assert (result.criteria["demo"].score, sizes.score) == (25, sizes.max_score - 2)
    assert {found.code for found in result.findings if found.line and found.costs} == {"bad-launch"}


def test_what_only_our_own_launch_did_is_not_put_on_the_students_lines():
    flat = "int r = threadIdx.x / WP, c = threadIdx.x % WP;\nP.elements[r * WP + c] = M.elements[r] * N.elements[c];"
    result = graded("mp1.1", solution(kernel=flat, launch="// nothing here"))
    on_code = [found for found in result.findings if found.severity == "error" and "answer" not in found.code]
    assert [(found.code, found.line) for found in on_code if found.costs] == [
        ("no-launch", None),
        ("wrong-result", None),
    ]
    assert not {"race", "unwritten-output"} & {found.code for found in result.findings}


def test_a_failed_free_and_a_race_are_described_truly():
    result = graded("mp1.1", solution(kernel="shared", edit={"__syncthreads();": "", "Free(Md.elements": "Free(&Md"}))
    no_failure = items(result, "cuda_calls")["no_failure"]
    assert no_failure.score == no_failure.max_score and "charged under the other items" in no_failure.title
    assert "No barrier" in next(found.message for found in result.findings if found.code == "race")


def test_an_endless_kernel_costs_the_host_code_nothing():
    right = (ROOT / "reference/libwb/solution/template.cu").read_text()
    result = graded("libwb", {"template.cu": right.replace("__syncthreads();", "while (threadIdx.x < 99) {}", 1)})
    assert result.criteria["cuda_calls"].score == result.criteria["cuda_calls"].max_score
    assert {found.code for found in result.findings if found.severity == "error"} - {"no-answer"} == {"never-finishes"}
