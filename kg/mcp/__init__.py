"""`kg mcp`: the questions of `Graph` as tools for an assistant, over the Model Context Protocol. They only read."""
