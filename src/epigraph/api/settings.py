"""Where a workspace is, and what its settings.toml says."""

import os
from dataclasses import dataclass, fields
from pathlib import Path

from epigraph.api.errors import UsageError

SETTINGS_FILE = "settings.toml"


@dataclass(frozen=True)
class Settings:
    embedder: str = "auto"
    reranker: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    nli: str = "cross-encoder/nli-deberta-v3-xsmall"
    sparql_seconds: float = 30
    reasoner_seconds: float = 900
    reasoner_heap_mb: int = 4096
    idle_seconds: float = 900


def workspace_folder(given: str | os.PathLike[str] | None = None) -> Path:
    if not (chosen := given or os.environ.get("EPIGRAPH_WORKSPACE")):
        import platformdirs  # Each import on the client's path is felt in every command.

        chosen = platformdirs.user_data_path("epigraph") / "workspace"
    return Path(chosen).expanduser().resolve()


def load_settings(workspace: Path) -> Settings:
    path = workspace / SETTINGS_FILE
    if not path.is_file():
        return Settings()
    import tomllib

    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise UsageError(f"{path} is not TOML in UTF-8: {error}. Mend or remove it.") from None
    kinds = {field.name: field.type for field in fields(Settings)}
    for key, value in values.items():
        if key not in kinds:
            raise UsageError(f"{path} has the unknown key `{key}`. Use: {', '.join(kinds)}.")
        if kinds[key] is str:
            if not (isinstance(value, str) and value):
                raise UsageError(f"In {path}, `{key}` must be a model's name or folder, in quotes.")
        elif type(value) not in (int, kinds[key]) or not 0 < value <= 1_000_000:
            raise UsageError(f"In {path}, `{key}` must be a number above 0, up to 1000000.")
    return Settings(**values)
