"""What a language model adds to claims, and the checks on what it says. Nothing here is stored."""
