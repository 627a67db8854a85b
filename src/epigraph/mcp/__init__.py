"""The two MCP tools, derived from the operation declarations."""
