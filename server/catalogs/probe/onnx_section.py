"""The functions of torch.onnx's two exporters, by name and opset: symbolics and translations."""

import importlib
import importlib.util
import pkgutil
import sys

NAME = "onnx"
MODULE = "torch"
ORDER = 1

MOVED_EXPORTER = "torch.onnx._internal.torchscript_exporter"
TORCHLIB = "torch.onnx._internal.exporter._torchlib._torchlib_registry"
TORCHLIB_OPSET = 18


def record():
    import torch
    import torch.onnx

    return {"version": torch.__version__, "symbolics": record_symbolics(), **record_export_exporter(torch)}


def record_symbolics():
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
    return symbolics


def record_export_exporter(torch):
    """Nothing where that exporter cannot run, so that OpLens claims nothing about it."""
    if not importlib.util.find_spec("onnxscript"):
        return {}
    try:
        import onnxscript

        return {
            "onnxscript": getattr(onnxscript, "__version__", ""),
            "translations": record_translations(),
            "alwaysDecomposed": always_decomposed(torch),
        }
    except Exception as error:
        print(f"oplens: ONNX translations were left out, for {type(error).__name__}: {error}", file=sys.stderr)
        return {}


def record_translations():
    """For each overload, in the order that the exporter tries them: PyTorch's own, then onnxscript's."""
    from torch._ops import OpOverload
    from torch.onnx._internal._lazy_import import onnxscript_apis

    translations = {}

    def add(op, function, opset, **flags):
        entry = {"opset": opset, "function": getattr(function, "name", None) or name_of(function)}
        translations.setdefault(op, []).append({**entry, **{flag: True for flag in flags if flags[flag]}})

    for meta in importlib.import_module(TORCHLIB).get_torchlib_ops():
        if isinstance(meta.fx_target, OpOverload):
            opset = getattr(meta, "opset_introduced", TORCHLIB_OPSET)
            add(meta.fx_target.name(), meta.onnx_function, opset, complex=meta.is_complex)
    # By name, so that those for a package that is not installed, such as torchvision, are there too.
    for meta in onnxscript_apis.get_torchlib_ops():
        if not meta.qualified_name.startswith(("_operator::", "math::")):
            add(meta.qualified_name, meta.function, TORCHLIB_OPSET, complex=meta.is_complex, onnxscript=True)
    return dict(sorted(translations.items()))


def always_decomposed(torch):
    """The ops that torch.export never keeps, translated or not, although their schemas show no aliasing."""
    from torch._decomp import _should_decompose_because_unsafe_op

    def overload(name):
        packet, _, overload_name = name.removeprefix("aten::").partition(".")
        return getattr(getattr(torch.ops.aten, packet), overload_name or "default")

    names = sorted(name for name in torch._C._dispatch_get_all_op_names() if name.startswith("aten::"))
    return [name for name in names if _should_decompose_because_unsafe_op(overload(name))]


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
