"""Estimates how long a kernel would take on a GPU that is not there. It knows nothing of matrices or points.

h100.yaml     The GPU's figures, which gpu.py reads.
model.py      From the counts of one block to the time of a launch.
estimator.py  Gets those counts and the registers for a build's launches.
"""
