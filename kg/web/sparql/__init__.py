"""`/sparql` and the query page: a user's query runs in a child process, where it can be stopped."""
