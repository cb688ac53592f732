# Your decisions. Grading never rewrites this file, and `mmgrade review` adds to it.
# After editing it, run `mmgrade grade` or `mmgrade review` again.
format: 1
students:
  '1':
    q3: {score: 10, comment: Just so., by: assistant, at: '2026-12-25 16:36+00:00', upload: aa72b6ddf5d7225199ae2ece99f2debeacf35688e93670422ac4679b2e976e4f}
  '4':
    demo: {score: 15, comment: A misspelt field., by: assistant, at: '2026-12-25 16:36+00:00', upload: 576bf05f3bc3cc330fec56f078d006e751a2543d662fd30f8bd9fca66b9b7d11, penalty: 5, fix: "--- matrixmul_kernel.cu\n+++ matrixmul_kernel.cu\n@@ -12,3 +12,3 @@\n     for (int k = 0; k < M.width; k++)\n-        sum += M.element[row * M.width + k] * N.elements[k * N.width + col];\n+        sum += M.elements[row * M.width + k] * N.elements[k * N.width + col];\n     P.elements[row * P.width + col] = sum;"}
    cuda_calls: {score: 20, comment: A misspelt field., by: assistant, at: '2026-12-25 16:36+00:00', upload: 576bf05f3bc3cc330fec56f078d006e751a2543d662fd30f8bd9fca66b9b7d11}
    thread_ids: {score: 20, comment: A misspelt field., by: assistant, at: '2026-12-25 16:36+00:00', upload: 576bf05f3bc3cc330fec56f078d006e751a2543d662fd30f8bd9fca66b9b7d11}
    q3: {score: 8, by: assistant, at: '2026-12-25 16:36+00:00', upload: 576bf05f3bc3cc330fec56f078d006e751a2543d662fd30f8bd9fca66b9b7d11}
  # ID:
  #   q2: {score: 15, comment: "Right method, slip in the last step."}
  # Typed by hand.
  2:
    q3: {score: 7.5, comment: "Say which limit."}
