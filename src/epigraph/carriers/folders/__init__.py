"""Carriers as SKILL.md folders, in the Agent Skills format."""
