"""Lets `python -m grader` stand for `mmgrade`."""

from grader.cli.app import main

if __name__ == "__main__":
    main()
