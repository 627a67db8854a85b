"""Users' SPARQL: read-only, off the network, in a child process that can be killed."""
