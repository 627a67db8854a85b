"""The five stages of a shift, and the Markdown that it renders."""
