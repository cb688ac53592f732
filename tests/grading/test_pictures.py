from support import write_files

import grader


def test_cells_with_one_value_each_show_the_thread_that_wrote_them(tmp_path):
    code = (rubric := grader.load_rubric("mp1.1")).code
    files = code.starter | code.solution
    files["matrixmul_kernel.cu"] = files["matrixmul_kernel.cu"].replace("k * N.width + col", "k * N.width")
    result = grader.grade_submission(write_files(tmp_path / "ada", files), rubric, device="cpu")
    assert [thread for row in result.details.pictures.writers for thread in row] == list(range(256))
