"""Claims that are triples in the user's terms, which the reasoner can prove wrong."""
