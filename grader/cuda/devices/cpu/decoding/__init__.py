"""Prepares a PTX function to be run: its basic blocks, live registers, local arrays and source names."""
