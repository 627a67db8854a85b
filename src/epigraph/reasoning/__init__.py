"""The one write path: rules, SHACL and HermiT before every commit."""
