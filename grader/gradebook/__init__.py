"""From results to a course system: its gradebook, its feedback upload, and Gradescope's autograder."""
