"""Grades a whole class into a folder, and keeps that folder true to the uploads and the instructor's decisions."""
