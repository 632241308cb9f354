"""A paper's map, written by an LLM and checked against the paper."""
