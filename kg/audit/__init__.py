"""What looks wrong: in the graph, or in a draft."""
