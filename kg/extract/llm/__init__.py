"""A paper's map, written by a language model and checked against the paper."""
