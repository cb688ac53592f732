# What the code rubrics share. Each gives its own points, and the items are scaled to them.
format: 1
sections: {demo: Demo, functionality: Functionality, report: Written answers}
criteria:
  demo:
    title: Right output on the test inputs
    section: demo
  cuda_calls:
    title: CUDA calls
    items: {memory: 4, inputs: 4, launch: 4, result: 4, no_failure: 2, freed: 2}
  thread_ids:
    title: Use of thread indices
    items: {shared_work: 4, product: 6, no_hazard: 4, sizes: 6}
advice: {sectors_per_request: 8, times_the_ideal: 2, divergent_share: 0.25, occupancy: 0.5}
