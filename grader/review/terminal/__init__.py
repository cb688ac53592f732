"""`mmgrade review` at a prompt."""
