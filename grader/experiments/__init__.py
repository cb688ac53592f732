"""Decides what to build and run, and keeps what it saw as evidence."""
