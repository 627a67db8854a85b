"""What follows from the graph, where queries can see it."""
