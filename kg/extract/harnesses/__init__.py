"""The output of evaluation harnesses, and the records that Every Eval Ever makes of it."""
