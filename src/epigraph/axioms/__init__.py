"""The user's own ontology in the workspace: edits, facts, inference, and the way to Protégé."""
