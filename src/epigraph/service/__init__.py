"""The process that owns a workspace: handlers, jobs and who may call what."""
