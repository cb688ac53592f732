"""Observes a launch: its hazards, its counts of work and traffic, and where its values came from."""
