"""Operation declarations and the client. Imports nothing heavy."""
