"""The command line's grammar, built from the declarations."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

from epigraph.api.declaration import OPERATIONS, Operation, Parameter, declaration_of
from epigraph.cli.local import LOCAL_COMMANDS


@dataclass(frozen=True)
class Request:
    workspace: str | None
    json: bool
    operation: Operation
    arguments: dict[str, Any]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"epigraph: {message}. See `{self.prog} --help`.\n")


def commands() -> dict[str, list[Operation]]:
    """Each command's main operation, then its variants."""
    grouped: dict[str, list[Operation]] = {}
    for operation in [*OPERATIONS.values(), *map(declaration_of, LOCAL_COMMANDS.values())]:
        grouped.setdefault(operation.command, []).append(operation)
    return grouped


def build_parser() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    root = _Parser(prog="epigraph", description="A memory that checks what goes into it.")
    subparsers = root.add_subparsers(dest="command", metavar="COMMAND", required=True)
    parsers = {}
    for name, (main, *variants) in commands().items():
        parser = parsers[name] = subparsers.add_parser(
            name, help=main.summary, description=main.doc, argument_default=argparse.SUPPRESS
        )
        for parameter in main.parameters:
            _add(parser, parameter, parameter.positional, parameter.required and not variants)
        for variant in variants:
            _add(parser, variant.parameters[0], positional=False, required=False)
    for each in (root, *parsers.values()):
        common: dict[str, Any] = {"default": argparse.SUPPRESS}
        where = "the workspace; by default $EPIGRAPH_WORKSPACE, else one in your data folder"
        each.add_argument("-w", "--workspace", metavar="DIR", help=where, **common)
        each.add_argument("--json", action="store_true", help="print only JSON", **common)
    return root, dict(parsers)


def parse(argv: Sequence[str]) -> Request:
    root, parsers = build_parser()
    given = vars(root.parse_args(argv or ["--help"]))
    command, workspace, json = given.pop("command"), given.pop("workspace", None), "json" in given
    given.pop("json", None)
    main, *variants = commands()[command]
    operation = next((each for each in variants if each.parameters[0].name in given), main)
    if extra := given.keys() - {parameter.name for parameter in operation.parameters}:
        parsers[command].error(f"--{operation.parameters[0].name} takes no {min(extra).upper()}")
    for parameter in operation.parameters:
        if parameter.required and parameter.name not in given:
            parsers[command].error(f"{parameter.name.upper()} is required")
    return Request(workspace, json, operation, given)


def _add(
    parser: argparse.ArgumentParser, parameter: Parameter, positional: bool, required: bool
) -> None:
    default = "" if parameter.required or not parameter.default else f" ({parameter.default})"
    options: dict[str, Any] = {"help": (parameter.help + default).replace("%", "%%")}
    if parameter.kind is bool:
        options["action"] = "store_true"
    elif parameter.choices:
        options["choices"] = parameter.choices
    else:
        options["metavar"] = parameter.name.upper()
        options["type"] = parameter.item if parameter.item in (int, float) else _not_empty
    if positional:
        options["nargs"] = "+" if parameter.many else None if required else "?"
        parser.add_argument(parameter.name, **options)
    else:
        options |= {"action": "append"} if parameter.many else {}
        parser.add_argument("--" + parameter.name.replace("_", "-"), **options)


def _not_empty(text: str) -> str:
    """An unset shell variable must not come to mean the current folder."""
    if not text:
        raise argparse.ArgumentTypeError("it is empty")
    return text
