"""The graph on a SPARQL 1.1 server: publishing to it, and reading from it."""
