# Your decisions. Grading never rewrites this file, and `mmgrade review` adds to it.
# After editing it, run `mmgrade grade` or `mmgrade review` again. An entry under `students` looks like this:
#   ID:
#     q2: {score: 15, out_of: 20, comment: "Right method, slip in the last step."}
format: 1
students:
  "4":
    "demo": {score: 15, out_of: 15, comment: "A missing semicolon.", by: "assistant", at: "2027-01-02 13:07+00:00", upload: "0a1a6f9fc86455139bc8e0d1aee3afa82ab293060d60077c28e4d0bd55c3e3bc", penalty: 5, fix: "--- matrixmul_kernel.cu\n+++ matrixmul_kernel.cu\n@@ -13,3 +13,3 @@\n     int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;\n-    float sum = 0\n+    float sum = 0;\n     for (int start = 0; start < M.width; start += TILE) {"}
    "thread_ids": {score: 15, out_of: 15, comment: "A missing semicolon.", by: "assistant", at: "2027-01-02 13:07+00:00", upload: "0a1a6f9fc86455139bc8e0d1aee3afa82ab293060d60077c28e4d0bd55c3e3bc"}
    "tiling": {score: 15, out_of: 15, comment: "A missing semicolon.", by: "assistant", at: "2027-01-02 13:07+00:00", upload: "0a1a6f9fc86455139bc8e0d1aee3afa82ab293060d60077c28e4d0bd55c3e3bc"}
    "q1": {score: 15, out_of: 15, comment: "A missing semicolon.", by: "assistant", at: "2027-01-02 13:07+00:00", upload: "0a1a6f9fc86455139bc8e0d1aee3afa82ab293060d60077c28e4d0bd55c3e3bc"}
    "q2": {score: 20, out_of: 20, comment: "A missing semicolon.", by: "assistant", at: "2027-01-02 13:07+00:00", upload: "0a1a6f9fc86455139bc8e0d1aee3afa82ab293060d60077c28e4d0bd55c3e3bc"}
    "q3": {score: 8, out_of: 10, by: "assistant", at: "2027-01-02 13:07+00:00", upload: "0a1a6f9fc86455139bc8e0d1aee3afa82ab293060d60077c28e4d0bd55c3e3bc"}
  "1":
    "q3": {score: 10, out_of: 10, comment: "Just so.", by: "assistant", at: "2027-01-02 13:07+00:00", upload: "82cab9e67ac9806c2b3c2cb54eaad459e60c42015a79ad6aa4f9314cc7a0345c"}
  # Typed by hand.
  2:
    q3: {deductions: [no-count]}
deductions:
  q3:
    no-count: {points: 2.5, out_of: 10, comment: "Say by how much."}
