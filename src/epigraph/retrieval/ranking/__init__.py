"""How passages are scored for a question, and how many of them are worth returning."""
