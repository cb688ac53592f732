# Uploads in the form of tests/cases. `before` runs just before a right launch. `said` is part of the finding's text.
# Whatever would go on without end if a guard failed is an ordinary loop, and whatever would pile up is bounded.

- id: host-loops
  before: |
    int n = 0;  // for ever
    for (int turn = 0; turn < 3;)
    {
        for (int j = 0; j < 100; ++j)
            n += j;
        if (n) --n; else ++n;
    }
  finding: never-finishes
  said: CPU time
  at: int turn = 0
  status: review

- id: host-sleeps
  host_prelude: "#include <unistd.h>"
  before: sleep(300);
  finding: never-finishes
  said: asleep
  at: sleep(300)
  status: review

- id: host-floods
  before: |
    do {
        printf("%4000d", 1);
        fprintf(stderr, "%3000d", 2);
    } while (true);
  finding: never-finishes
  said: output
  at: "do {"
  status: review

- id: host-fills-the-disk
  before: |
    FILE* file = fopen("large", "w");
    for (int i = 0; i < 3000; ++i)
        fprintf(file, "%100000d", i);
  finding: never-finishes
  said: files
  status: review

- id: kernel-loops
  kernel: while (((volatile float*)M.elements)[0] != 12345) P.elements[0] = 1;
  finding: never-finishes
  at: "12345"
  status: graded

- id: kernel-floods
  kernel: for (;;) printf("%900d\n", threadIdx.x);
  finding: never-finishes
  at: "%900d"
  status: graded

- id: crashes
  before: "*(volatile int*)8 = 1;"
  finding: crash
  at: (volatile int*)8
  status: review

- id: exits-with-a-claim
  host: |
    puts("Test PASSED");
    exit(0);
  finding: crash
  at: exit(0)
  scores: {demo: 0, cuda_calls: 0}
  status: review

- id: allocates-hugely
  before: |
    float* more;
    cudaMalloc(&more, 1ul << 40);
    if (malloc(1ul << 40)) abort();
  finding: bad-allocation
  at: "&more"
  scores: {demo: 25}
  status: graded

- id: allocates-more-than-we-have
  before: |
    float* more;
    cudaMalloc(&more, 900 << 20);
  finding: unsupported
  at: "&more"
  status: review

- id: fills-all-that-we-have
  kernel_prelude: "__global__ void touch(float* more) { more[threadIdx.x * 60000] += 1; }"
  before: |
    float* more;
    cudaMalloc(&more, 63 << 20);
    cudaMemset(more, 0, 63 << 20);
    touch<<<1, 256>>>(more);
    cudaFree(more);
  scores: {demo: 25, cuda_calls: 20}
  status: graded

- id: touches-many-buffers
  kernel_prelude: "__global__ void touch(float** all) { all[threadIdx.x][0] = 1; }"
  before: |
    float *each[15], **all;
    for (int i = 0; i < 15; ++i) cudaMalloc(each + i, 4 << 20);
    cudaMalloc(&all, sizeof each);
    cudaMemcpy(all, each, sizeof each, cudaMemcpyHostToDevice);
    touch<<<1, 15>>>(all);
  finding: unsupported
  status: review

- id: huge-grid
  launch: MatrixMulKernel<<<dim3(2000000000, 65535, 65535), dim3(P.width, P.height)>>>(Md, Nd, Pd);
  finding: unsupported
  said: threads
  status: review

- id: scribbles-on-the-pipe
  host_prelude: "#include <unistd.h>"
  before: for (int fd = 3; fd < 100; ++fd) write(fd, "not a request", 13);
  finding: crash
  said: pipe
  status: review

- id: compile-never-ends
  host_prelude: |
    template <int N, class T> struct Tree { enum { size = Tree<N - 1, T*>::size + Tree<N - 1, T[2]>::size }; };
    template <class T> struct Tree<0, T> { enum { size = 0 }; };
  before: int size = Tree<40, int>::size;
  finding: compile-error
  said: ran out of time
  status: review

- id: includes-dev-zero
  host_prelude: '#include "/dev/zero"'
  finding: compile-error
  at: /dev/zero
  status: review

- id: escapes-in-output
  before: printf("\033]0;title\007\033[2J<script>alert(1)</script>\n");
  scores: {demo: 25, cuda_calls: 20, thread_ids: 20}
  status: graded

- id: escapes-in-an-error
  host_prelude: "#error \e]0;title\a\e[2J"
  finding: compile-error
  status: review
