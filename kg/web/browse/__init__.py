"""The questions that only web pages ask."""
