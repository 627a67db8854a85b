"""How an ID is written: `t03-12-40` is time bucket 3, coarse code 12 and fine code 40."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_PREFIX = re.compile(r"t([0-9]{1,2})?((?:-[0-9]{1,2}){0,2})-?", re.IGNORECASE)


@dataclass(frozen=True)
class Prefix:
    bucket: int | None
    codes: tuple[int, ...]


def written(bucket: int, codes: Sequence[int]) -> str:
    """
    >>> written(3, (12, 4))
    't03-12-04'
    """
    return "t" + "-".join(f"{part:02}" for part in (bucket, *codes))


def prefix_in(text: str) -> Prefix | None:
    """A bucket moves as time passes, so it can be left out.

    >>> prefix_in("t03-12"), prefix_in("t-12-40"), prefix_in("3.12")
    (Prefix(bucket=3, codes=(12,)), Prefix(bucket=None, codes=(12, 40)), None)
    """
    match = _PREFIX.fullmatch(text.strip())
    if not match or not (match[1] or match[2]):
        return None
    return Prefix(int(match[1]) if match[1] else None, tuple(map(int, match[2].split("-")[1:])))
