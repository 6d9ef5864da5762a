"""What PyTorch's dispatcher holds: keys, schemas, kernels and fallbacks."""

import re
import sys
from pathlib import Path

import torch_traits

NAME = "torch"
MODULE = "torch"

# A build cannot make a tensor on a device without this op, so its kernels tell which devices the build has.
FACTORY = "aten::empty.memory_format"

# The devices whose kernels are taken from native_functions.yaml when the build lacks them.
DECLARED_DEVICES = ("CUDA", "MPS", "XPU")

# These fill the `Undefined` row too, although PyTorch does not count it among their keys.
COMPOSITES = ("CompositeImplicitAutograd", "CompositeExplicitAutograd", "CompositeExplicitAutogradNonFunctional")

ALIASES = ("Autograd", "FuncTorchBatchedDecomposition", "CompositeImplicitAutogradNestedTensor", *COMPOSITES)

KERNEL_LINE = re.compile(r"^(\w+)(?:\[alias\])?: (.*) :: .*\[ (.*)\]$", re.MULTILINE)


def record():
    import torch

    dispatcher = torch._C
    keys = str(dispatcher._dispatch_keyset_full()).partition("(")[2].rstrip(")").split(", ")
    enumerators = key_enumerators(dispatcher)
    ops = record_ops(torch)
    namespaces = sorted({op.partition("::")[0] for op in ops})
    fallbacks = record_fallbacks(dispatcher)

    devices = keys[: keys.index("Meta") + 1] + ["Vulkan", "Metal"]
    built = [key for key in devices if key in ops[FACTORY]["kernels"] or key in fallbacks["kernels"]]
    declared = add_native_functions(ops, [device for device in DECLARED_DEVICES if device not in built])
    return {
        "version": str(torch.__version__),
        "build": " ".join(gpu_toolkits(torch)) or ("MPS" if "MPS" in built else "CPU"),
        "backends": built,
        "declaredBackends": declared,
        "keys": keys,
        "aliases": {alias: alias_rows(dispatcher, alias, keys, enumerators) for alias in ALIASES},
        "pythonKeys": [key for key in enumerators if is_parsed(dispatcher, key)],
        "libraries": [namespace for namespace in namespaces if is_claimed(dispatcher, namespace)],
        "fallbacks": fallbacks,
        "ops": ops,
        "scriptOps": script_ops(torch, ops),
        "decompositions": decompositions(torch),
        # Last, since it registers ops of its own.
        "traits": torch_traits.measure(torch),
    }


def script_ops(torch, ops):
    """The overloads that `torch.ops` has from TorchScript alone, such as `aten::add.int`, each with its schemas."""
    found = {}
    for schema in torch._C._jit_get_all_schemas():
        op = schema.name + (f".{schema.overload_name}" if schema.overload_name else "")
        if op not in ops:
            found.setdefault(op, set()).add(str(schema).removeprefix(op))
    return {op: sorted(found[op]) for op in sorted(found)}


def decompositions(torch):
    """The overloads in each table that `register_decomposition` fills, by that function's `type`."""
    import torch._decomp

    tables = torch._decomp.global_decomposition_table
    names = lambda table: sorted(op.name() for op in table if isinstance(op, torch._ops.OpOverload))
    return {kind: names(tables[kind]) for kind in sorted(tables)}


def gpu_toolkits(torch):
    for label, attribute in (("CUDA", "cuda"), ("ROCm", "hip"), ("XPU", "xpu")):
        version = getattr(torch.version, attribute, None)
        if version:
            yield f"{label} {version}"


def key_enumerators(dispatcher):
    """By name. Python has no attribute for many of them, so they are reached by number."""
    found = {}
    for number in range(256):
        key = dispatcher.DispatchKey(number)
        found.setdefault(dispatcher._dispatch_key_name(key), key)
        if all(alias in found for alias in ALIASES):
            break
    return found


def alias_rows(dispatcher, alias, keys, enumerators):
    rows = [key for key in keys if dispatcher._dispatch_is_included_in_alias(enumerators[key], enumerators[alias])]
    return ["Undefined", *rows] if alias in COMPOSITES else rows


def is_parsed(dispatcher, key):
    try:
        dispatcher._dispatch_key_parse(key)
    except (RuntimeError, TypeError):
        return False
    return True


def is_claimed(dispatcher, namespace):
    try:
        dispatcher._dispatch_library("DEF", namespace, "")
    except RuntimeError:
        return True
    return False


def record_ops(torch):
    dumps = [torch._C._dispatch_dump(op) for op in torch._C._dispatch_get_all_op_names()]
    dumps += torch._C._dispatch_find_dangling_impls()
    by_name = {dump.partition("\n")[0].removeprefix("name: "): dump for dump in dumps}
    return {op: record_op(torch, op, by_name[op]) for op in sorted(by_name)}


def record_op(torch, op, dump):
    entry = {}
    schema = re.search(r"^schema: [^(\n]+(\(.*)$", dump, re.MULTILINE)
    if schema:
        entry["schema"] = schema[1]
    entry["kernels"] = {}
    for key, place, traits in KERNEL_LINE.findall(dump):
        entry["kernels"][key] = ""
        if "fallthrough" in traits:
            entry.setdefault("fallthrough", []).append(key)
        if re.search(r"(\.py|/dev/null):\d+$", place):
            entry.setdefault("python", []).append(key)
    if has_fake(torch, op):
        entry["fake"] = True
    return entry


def has_fake(torch, op):
    entry = torch._library.simple_registry.singleton.find(op)
    holder = getattr(entry, "fake_impl", None) or getattr(entry, "abstract_impl", None)
    return holder is not None and holder.kernel is not None


def record_fallbacks(dispatcher):
    """The table of an op with no kernels is nothing but the fallbacks."""
    library = dispatcher._dispatch_library("FRAGMENT", "oplens_probe", "")
    library.define("blank(Tensor x) -> Tensor")
    rows = [line.partition(": ") for line in dispatcher._dispatch_dump_table("oplens_probe::blank").splitlines()]
    library.reset()
    return {
        "kernels": {key: "" for key, _, _ in rows},
        "fallthrough": [key for key, _, entry in rows if entry.startswith("fallthrough")],
    }


def add_native_functions(ops, missing_devices):
    """Names the kernels, and adds those of devices that the build lacks. Gives the devices that are then complete."""
    for op, declared in native_kernels().items():
        entry = ops.get(op)
        if entry is None:
            continue
        for key, name in declared.items():
            if key in entry["kernels"] and key not in entry.get("python", ()):
                entry["kernels"][key] = name
            elif key not in entry["kernels"] and key.endswith(tuple(missing_devices)):
                entry["kernels"][key] = name
                entry.setdefault("declared", []).append(key)
    return [device for device in missing_devices if device in ops[FACTORY]["kernels"]]


def native_kernels():
    """For each aten op, the function that native_functions.yaml names at each key."""
    try:
        import torchgen.gen
    except ModuleNotFoundError as error:
        # PyTorch runs without PyYAML, but its generator does not.
        remark = f"Without the module {error.name}, aten's kernels have no names and other devices are unknown."
        print(f"oplens: {remark}", file=sys.stderr)
        return {}

    folder = Path(torchgen.__file__).parent / "packaged" / "ATen" / "native"
    parsed = torchgen.gen.parse_native_yaml(str(folder / "native_functions.yaml"), str(folder / "tags.yaml"))
    indices = {str(key): backend.index for key, backend in parsed.backend_indices.items()}

    def kernels_of(function):
        for key, index in indices.items():
            delegate = index.get(function.structured_delegate)
            kernel = index.get(function.func.name) or (delegate if delegate and delegate.structured else None)
            if kernel:
                yield key, kernel.kernel

    return {f"aten::{function.func.name}": dict(kernels_of(function)) for function in parsed.native_functions}
