"""Prints docs/reference.md from the declarations. `make reference` rewrites the file."""

from collections.abc import Iterator

from epigraph.api.declaration import OPERATIONS, Operation
from epigraph.cli.parser import commands, spelling

_INTRODUCTION = """\
# Reference

Generated from the declarations by `make reference`. Every command also takes `-w DIR` and `--json`.
In Python an option is a keyword: `--top-k 3` is `top_k=3`.
"""


def reference() -> str:
    sections = (
        _section(operation, operation is not group[0])
        for _, group in sorted(commands().items())
        for operation in group
    )
    return "\n".join([_INTRODUCTION, *("\n".join(lines) + "\n" for lines in sections)])


def _section(operation: Operation, variant: bool) -> Iterator[str]:
    names = [spelling(p, variant and not n) for n, p in enumerate(operation.parameters)]
    yield f"## {operation.command}{f' {names[0]}' if variant else ''}\n\n{operation.doc}"
    if operation.name in OPERATIONS:
        action = f"`{operation.action}`" if operation.action else "not open to agents"
        yield f"\nPython: `Workspace.{operation.name}`. MCP action: {action}."
    if names:
        yield "\n| Argument | Meaning | Default |\n|---|---|---|"
    for name, parameter in zip(names, operation.parameters, strict=True):
        choices = f" ({', '.join(parameter.choices)})" if parameter.choices else ""
        default = "required" if parameter.required else parameter.default or ""
        yield f"| `{name}` | {parameter.help}{choices} | {default} |"


if __name__ == "__main__":
    print(reference(), end="")
