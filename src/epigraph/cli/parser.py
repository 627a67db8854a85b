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


def build_parser(
    argv: Sequence[str],
) -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    """Only the commands whose first word is in `argv` get their arguments, which saves time."""
    root = _Parser(prog="epigraph", description="A memory that checks what goes into it.")
    _add_common(root)
    declared = commands()
    groups = {"": root.add_subparsers(dest="_word", metavar="COMMAND", required=True)}
    parsers = {}
    for name, (main, *variants) in sorted(declared.items()):
        group, _, word = name.rpartition(" ")
        if group not in groups:
            words = ", ".join(each.split()[1] for each in declared if each.startswith(f"{group} "))
            parent = groups[""].add_parser(group, help=words)
            _add_common(parent)
            groups[group] = parent.add_subparsers(dest="_word", metavar="COMMAND", required=True)
        if group and group not in argv:
            continue
        parser = parsers[name] = groups[group].add_parser(
            word, help=main.summary, description=main.doc, argument_default=argparse.SUPPRESS
        )
        if word in argv:
            parser.set_defaults(_command=name)
            for parameter in main.parameters:
                _add(parser, parameter, parameter.positional, parameter.required and not variants)
            for variant in variants:
                _add(parser, variant.parameters[0], positional=False, required=False)
            _add_common(parser)
    return root, dict(parsers)


def _add_common(parser: argparse.ArgumentParser) -> None:
    common: dict[str, Any] = {"default": argparse.SUPPRESS}
    where = "the workspace; by default $EPIGRAPH_WORKSPACE, else one in your data folder"
    parser.add_argument("-w", "--workspace", metavar="DIR", help=where, **common)
    parser.add_argument("--json", action="store_true", help="print only JSON", **common)


def parse(argv: Sequence[str]) -> Request:
    root, parsers = build_parser(argv)
    given = vars(root.parse_args(argv or ["--help"]))
    del given["_word"]
    command, workspace, json = given.pop("_command"), given.pop("workspace", None), "json" in given
    given.pop("json", None)
    main, *variants = commands()[command]
    operation = next((each for each in variants if each.parameters[0].name in given), main)
    if extra := given.keys() - {parameter.name for parameter in operation.parameters}:
        parsers[command].error(f"--{operation.parameters[0].name} takes no {min(extra).upper()}")
    for parameter in operation.parameters:
        if parameter.required and parameter.name not in given:
            parsers[command].error(f"{spelling(parameter)} is required")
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
        one, many = (None, "+") if required else ("?", "*")
        options["nargs"] = many if parameter.many else one
        parser.add_argument(parameter.name, **options)
    else:
        options |= {"action": "append"} if parameter.many else {}
        parser.add_argument(spelling(parameter, as_option=True), **options)


def spelling(parameter: Parameter, as_option: bool = False) -> str:
    if parameter.positional and not as_option:
        return parameter.name.upper()
    return "--" + parameter.name.replace("_", "-")


def _not_empty(text: str) -> str:
    """An unset shell variable must not come to mean the current folder."""
    if not text:
        raise argparse.ArgumentTypeError("it is empty")
    return text
