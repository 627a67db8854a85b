"""The graph as a folder of Markdown that opens in Obsidian."""
