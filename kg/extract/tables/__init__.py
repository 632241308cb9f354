"""The one interpreter that gives any table its meaning, whichever format it was read from."""

from kg.extract.tables.interpreter import interpret

__all__ = ["interpret"]
