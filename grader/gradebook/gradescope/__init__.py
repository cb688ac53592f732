"""The Gradescope autograder: `package.py` writes its zip, and `autograder.py` is what runs on Gradescope."""
