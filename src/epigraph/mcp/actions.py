"""From the two tools' arguments to operations, and the help on them."""

from pathlib import Path
from typing import Any

from epigraph.api.declaration import OPERATIONS, Operation, Parameter
from epigraph.api.errors import UsageError

ACTIONS = {operation.action: operation for operation in OPERATIONS.values() if operation.action}


def operation_for(action: str) -> Operation:
    if action in ACTIONS:
        return ACTIONS[action]
    if action in OPERATIONS and OPERATIONS[action].action is None:
        raise UsageError(f"An agent cannot call {action}. Ask the user to run it.")
    raise UsageError(f"There is no action {action!r}. Use help, or one of: {', '.join(ACTIONS)}.")


def arguments_for(
    operation: Operation, subjects: list[str | None], top_k: int, params: dict[str, Any]
) -> dict[str, Any]:
    """`subjects` are `query`, `node_id` and `target`: any one gives the first parameter."""
    given = [subject for subject in subjects if subject]
    first = [parameter for parameter in operation.parameters[:1] if parameter.positional]
    if len(given) > len(first):
        raise UsageError(f"Give {'only one' if first else 'none'} of query, node_id and target.")
    arguments: dict[str, Any] = {
        parameter.name: [subject] if parameter.many else subject
        for parameter, subject in zip(first, given, strict=False)
    }
    if any(parameter.name == "top_k" for parameter in operation.parameters):
        arguments["top_k"] = top_k
    return arguments | params


def help_on(action: str | None) -> dict[str, Any]:
    if not action or action == "help":
        return {"actions": {name: usage(operation) for name, operation in ACTIONS.items()}}
    operation = operation_for(action)
    return {"action": action, "description": operation.doc, "parameters": parameters_of(operation)}


def usage(operation: Operation) -> str:
    slots = ", ".join(_slot(parameter) for parameter in operation.parameters)
    return f"{operation.summary} ({slots})" if slots else operation.summary


def parameters_of(operation: Operation) -> dict[str, str]:
    return {_slot(parameter): _explained(parameter) for parameter in operation.parameters}


def _slot(parameter: Parameter) -> str:
    """Where in a call of graph_analyze the parameter goes."""
    if not parameter.positional:
        return parameter.name if parameter.name == "top_k" else f"params.{parameter.name}"
    if parameter.item is Path:
        return "target"
    return "node_id" if parameter.name.endswith("_id") else "query"


def _explained(parameter: Parameter) -> str:
    choices = f"; one of {', '.join(parameter.choices)}" if parameter.choices else ""
    return f"{parameter.help}{choices}{'; required' if parameter.required else ''}"
