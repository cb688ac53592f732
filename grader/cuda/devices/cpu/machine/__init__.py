"""The parts of the simulated GPU: memory, register values, sets of threads and the budget of steps."""
