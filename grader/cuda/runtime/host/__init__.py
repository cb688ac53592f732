"""The process that runs the host code: starting it, talking to it, and reading its call stacks."""
