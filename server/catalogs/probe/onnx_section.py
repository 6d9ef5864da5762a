"""The symbolic functions of torch.onnx's TorchScript exporter, by name and opset."""

import importlib
import importlib.util
import pkgutil

NAME = "onnx"
MODULE = "torch"
ORDER = 1

MOVED_EXPORTER = "torch.onnx._internal.torchscript_exporter"


def record():
    import torch
    import torch.onnx

    moved = importlib.util.find_spec(MOVED_EXPORTER) is not None
    package = importlib.import_module(MOVED_EXPORTER if moved else "torch.onnx")
    registry = importlib.import_module(f"{MOVED_EXPORTER if moved else 'torch.onnx._internal'}.registration").registry

    # Some releases load most opsets only at the first export, after whatever the user has registered.
    early = {(name, opset) for name, layer, opset, _ in entries(registry) if layer == "base"}
    for module in pkgutil.iter_modules(package.__path__):
        if module.name.startswith("symbolic_opset"):
            importlib.import_module(f"{package.__name__}.{module.name}")

    symbolics = {}
    for name, layer, opset, function in entries(registry):
        entry = {"opset": opset, "function": name_of(function)}
        if layer == "custom":
            entry["custom"] = True
        elif (name, opset) not in early:
            entry["late"] = True
        symbolics.setdefault(name, []).append(entry)
    return {"version": torch.__version__, "symbolics": symbolics}


def entries(registry):
    for name in sorted(registry.all_functions()):
        functions = registry.get_function_group(name)._functions
        for layer, by_opset in (("base", functions._base), ("custom", functions._overrides)):
            for opset in sorted(by_opset):
                yield name, layer, opset, by_opset[opset]


def name_of(function):
    """A function that a factory made goes by the factory's name, which is the one that the source shows."""
    function = getattr(function, "func", function)
    return getattr(function, "__qualname__", type(function).__name__).split(".<locals>")[0]
