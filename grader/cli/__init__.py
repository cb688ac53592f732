"""The `mmgrade` command: a file for each of its commands, and `app.py`, which lists them."""
