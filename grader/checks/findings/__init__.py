"""Turns facts in the evidence into findings, in the wording of templates/findings/."""
