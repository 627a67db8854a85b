"""Asks the hub once whether a model can be had, since the loaders retry for minutes."""

from pathlib import Path

from huggingface_hub import model_info, try_to_load_from_cache
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

from epigraph.api.errors import ModelUnavailable

HUB_TIMEOUT_SECONDS = 10


def must_work_offline(source: str) -> bool:
    """Tell whether to load from disk alone; raise if the model is neither there nor on the hub."""
    if Path(source).is_absolute() and Path(source).is_dir():
        return True
    try:
        validate_repo_id(source)
    except HFValidationError:
        raise ModelUnavailable("there is no such folder") from None
    try:
        model_info(source, timeout=HUB_TIMEOUT_SECONDS)
    except Exception as error:  # what a network failure raises depends on the hub's HTTP client
        if _was_downloaded(source):
            return True
        if isinstance(error, HfHubHTTPError):
            raise ModelUnavailable(
                f"there is no such folder, and the model hub answered {error.response.status_code} "
                "(a name there has the form owner/model)"
            ) from error
        raise ModelUnavailable(f"the model hub could not be reached ({error})") from error
    return False


def _was_downloaded(name: str) -> bool:
    return any(
        isinstance(try_to_load_from_cache(name, file), str)
        for file in ("modules.json", "config.json")
    )
