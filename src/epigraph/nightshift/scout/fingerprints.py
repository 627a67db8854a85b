"""Content hashes of files, without reading again one that the file system says is untouched."""

import hashlib
import time
from pathlib import Path

from epigraph.sources.read import load

# A file's times tick coarsely, so a file that was just written may change again unseen.
_SETTLED_NS = 3_000_000_000

_known: dict[Path, tuple[tuple[int, ...], str]] = {}


def hash_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def fingerprint(path: Path) -> str:
    status = path.stat()
    stamp = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    if path in _known and _known[path][0] == stamp:
        return _known[path][1]
    found = hash_of(load(path))
    if time.time_ns() - status.st_ctime_ns > _SETTLED_NS:
        _known[path] = stamp, found
    return found
