"""What differs between releases of PyTorch apart from their ops, each found by trying it."""

import collections.abc
import inspect
import itertools
import re
import sys
import typing
import warnings
from pathlib import Path

# Types that not every release has in its schemas.
SCHEMA_TYPES = ("Dimname", "PyObject", "SymBool")

namespaces = (f"oplens_probe{number}" for number in itertools.count())


def measure(torch):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return {
            "replacesKernels": works(second_kernel, torch),
            "replacesPluginAutograd": works(second_plugin_autograd, torch),
            "ignoresExtraGradients": works(extra_gradient, torch),
            "exportsWithDynamo": exports_with_dynamo(),
            "dtypes": dtypes(torch),
            "schemaTypes": [name for name in SCHEMA_TYPES if works(torch._C.parse_schema, f"n::f({name} x) -> ()")],
            "library": library_api(torch),
            "annotations": annotations(torch),
            **autocast_ops(torch),
        }


def works(action, *arguments):
    try:
        action(*arguments)
    except Exception:
        return False
    return True


def library_with_op(torch):
    library = torch.library.Library(next(namespaces), "DEF")
    library.define("f(Tensor x) -> Tensor")
    library.impl("f", torch.clone, "CPU")
    return library


def second_kernel(torch):
    library = library_with_op(torch)
    library.impl("f", torch.neg, "CPU")


def second_plugin_autograd(torch):
    library = torch._C._dispatch_library("IMPL", "_", "AutogradPrivateUse1")
    try:
        library.fallback_fallthrough()
        library.fallback_fallthrough()
    finally:
        library.reset()


def extra_gradient(torch):
    library = library_with_op(torch)
    torch.library.register_autograd(f"{library.ns}::f", lambda context, gradient: (gradient, None), lib=library)
    getattr(torch.ops, library.ns).f(torch.ones(1, requires_grad=True)).sum().backward()


def exports_with_dynamo():
    import torch.onnx

    parameter = inspect.signature(torch.onnx.export).parameters.get("dynamo")
    return parameter is not None and parameter.default is True


def dtypes(torch):
    """The names that a schema takes as a ScalarType's default, each with its number."""

    def number_of(name):
        return torch._C.parse_schema(f"n::f(ScalarType x={name}) -> ()").arguments[0].default_value

    names = sorted(name for name, value in vars(torch).items() if isinstance(value, torch.dtype))
    return {name: number_of(name) for name in names if works(number_of, name)}


def library_api(torch):
    """The public functions of torch.library and methods of Library, and `allow_override` if `Library.impl` takes it."""
    module = torch.library
    functions = [name for name, value in inspect.getmembers(module, inspect.isfunction) if "torch" in value.__module__]
    methods = [f"Library.{name}" for name in vars(module.Library) if not name.startswith("_")]
    options = {"allow_override"} & set(inspect.signature(module.Library.impl).parameters)
    return sorted(name for name in [*functions, *methods, *options] if not name.startswith("_"))


def annotations(torch):
    """Which of the things that `custom_op` has come to take in a function's signature it takes."""

    def define(annotation, *default):
        def function(x, y):
            pass

        function.__annotations__ = {"x": torch.Tensor, "y": annotation, "return": None}
        function.__defaults__ = default
        torch.library.custom_op(f"{next(namespaces)}::f", function, mutates_args=())

    trials = {
        "builtins.list": lambda: define(list[int]),
        "collections.abc.Sequence": lambda: define(collections.abc.Sequence[int]),
        "string annotation": lambda: define("int"),
        "string default": lambda: define(str, "a"),
        "dtype default": lambda: define(typing.Optional[torch.dtype], torch.half),
    }
    return [name for name, trial in trials.items() if works(trial)]


def autocast_ops(torch):
    """The ops that each `AT_FORALL_…` macro of the cast policies lists. Nothing for a package without headers."""
    folders = (Path(torch.__file__).parent, Path(sys.prefix))
    headers = [path for path in (folder / "include/ATen/autocast_mode.h" for folder in folders) if path.is_file()]
    if not headers:
        return {}
    text = headers[0].read_text(encoding="utf-8").replace("\\\n", " ")
    lists = {}
    for policy, body in re.findall(r"^#define AT_FORALL_(\w+)\(_\)(.*)", text, re.MULTILINE):
        plain = [f"{op}.{overload}".rstrip(".") for op, overload in re.findall(r"\b_\((\w+)(?:,\s*(\w+))?\)", body)]
        lists[policy] = plain or re.findall(r'"([\w.]+)"', body)
    return {"autocastOps": {policy: ops for policy, ops in lists.items() if ops}}
