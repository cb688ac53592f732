"""Describes the public Python names and the commands. Run it to print the description as JSON."""

import inspect
import json

import msgspec
import typer

import grader
from grader.cli.app import app


def records():
    """The fields, in order, of Result and of every record inside it."""
    found, waiting = {}, [msgspec.inspect.type_info(grader.Result)]
    while waiting:
        kind = waiting.pop()
        if isinstance(kind, msgspec.inspect.StructType):
            found[kind.cls.__name__] = {field.name: {"required": field.required} for field in kind.fields}
            waiting += [field.type for field in kind.fields]
        waiting += [*getattr(kind, "types", ()), *filter(None, [getattr(kind, "item_type", None)])]
    return dict(sorted(found.items()))


def parameters(function):
    return {
        name: {"kind": given.kind.name, "required": given.default is given.empty, "default": repr(given.default)}
        for name, given in inspect.signature(function).parameters.items()
    }


def options(command):
    """Options by their flags, and arguments by their position."""
    arguments = [given for given in command.params if given.param_type_name == "argument"]
    return {
        flag: {
            "required": given.required,
            "default": str(given.default),
            "takes_value": not getattr(given, "is_flag", False),
            "choices": sorted(map(str, getattr(given.type, "choices", ()))),
        }
        for given in command.params
        for flag in (
            [f"argument {arguments.index(given)}"] if given in arguments else given.opts + given.secondary_opts
        )
    }


def surface():
    top = typer.main.get_command(app)
    public = {name: getattr(grader, name) for name in grader.__all__}
    return {
        "names": sorted(public),
        "functions": {name: parameters(value) for name, value in public.items() if inspect.isfunction(value)},
        "records": records(),
        "commands": {"": options(top)} | {name: options(command) for name, command in top.commands.items()},
    }


if __name__ == "__main__":
    print(json.dumps(surface(), indent=1))
