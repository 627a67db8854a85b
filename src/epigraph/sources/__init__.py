"""Files in: finding them, and reading them into documents and passages."""
