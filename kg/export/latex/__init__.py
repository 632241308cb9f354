"""Tables for a paper, in LaTeX that needs only booktabs."""
