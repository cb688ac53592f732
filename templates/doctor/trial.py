"""What `mmgrade doctor` runs. Neither module is loaded before the sandbox is: one is Python's, and one a package's."""

import colorsys

import numpy.polynomial

print(colorsys.__name__, numpy.polynomial.__name__)
