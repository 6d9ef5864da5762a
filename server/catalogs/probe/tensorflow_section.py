"""Records the ops, kernels and XLA kernels of the installed TensorFlow."""

import collections
import ctypes
import itertools
import os
import re
import sys
from pathlib import Path

NAME = "tensorflow"
MODULE = "tensorflow"

PROSE = {"summary", "description", "explanation", "experimentalFullType"}
# How many nodes to try before leaving a kernel's class unnamed.
MAX_TRIALS = 2000


def record():
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    import tensorflow as tf

    ops = collections.defaultdict(dict)

    for name, op_def in registered_ops().items():
        ops[name]["opDef"] = without_prose(as_json(op_def))

    kernels = registered_kernels()
    for name, siblings in group_by(kernels, lambda kernel: kernel.op).items():
        rows = [row(kernel, class_name(kernel, siblings)) for kernel in siblings]
        ops[name]["kernels"] = sorted(rows, key=repr)

    lowered = xla_kernels(tf, kernels)
    for name, siblings in group_by(lowered, lambda kernel: kernel.op).items():
        ops[name]["xla"] = sorted((row(kernel, "") for kernel in siblings), key=repr)

    # Every build has a few GPU and TPU kernels, so having some does not make a device complete.
    devices = {"CPU", "DEFAULT", *(kernel.device_type for kernel in lowered)}
    if tf.test.is_built_with_gpu_support():
        devices.add("GPU")
    return {
        "version": tf.__version__,
        "devices": sorted(devices),
        "gradients": registered_gradients(),
        "ops": dict(sorted(ops.items())),
        "traits": traits(tf, lowered),
    }


def traits(tf, lowered):
    """What differs between releases apart from their ops. What needs a header, or XLA, is left out without that."""
    from tensorflow.core.framework import types_pb2

    found = {
        "graphVersion": tf.version.GRAPH_DEF_VERSION,
        "dtypes": [name for name in types_pb2.DataType.keys()[1:] if not name.endswith("_REF")],
    }
    # The lowering of Fill has no constraint of its own, so its kernel has the types of the backend.
    for kernel in lowered:
        if (kernel.op, kernel.device_type) == ("Fill", "XLA_CPU_JIT"):
            found["xlaTypes"] = constraints_of(kernel)["T"]
    header = Path(tf.sysconfig.get_include()) / "tensorflow/core/framework/register_types.h"
    if header.is_file():
        text = header.read_text(encoding="utf-8").replace("\\\n", " ")
        found.update(typeFamilies=type_families(text), typeSpellings=type_spellings(text))
    return found


def registered_gradients():
    """Each name that has a gradient function, as True, or that is declared not to be differentiable, as False."""
    from tensorflow.python.framework import ops

    registry = getattr(ops, "gradient_registry", None) or ops._gradient_registry
    return {name: registry.lookup(name) is not None for name in sorted(registry.list())}


def type_families(header):
    """For each macro such as TF_CALL_FLOAT_TYPES, the single types that it calls, in order."""
    definitions = re.findall(r"^#define TF_CALL_([A-Z]\w*)\(m\)(.*)", header, re.MULTILINE)
    calls = {family: re.findall(r"TF_CALL_(\w+)", body) for family, body in definitions}

    def types_of(name):
        return [each for called in calls[name] for each in types_of(called)] if name in calls else [name]

    return {family: types_of(family) for family in sorted(calls)}


def type_spellings(header):
    """What each macro such as TF_CALL_int64 passes on. A kernel's class name holds that text as it is."""
    return dict(re.findall(r"^#define TF_CALL_([a-z]\w*)\(m\) +m\((.+)\)", header, re.MULTILINE))


def registered_ops():
    from tensorflow.core.framework import op_def_pb2
    from tensorflow.python.client import pywrap_tf_session as session

    op_list = op_def_pb2.OpList.FromString(session.TF_GetBuffer(session.TF_GetAllOpList()))
    return {op_def.name: op_def for op_def in op_list.op}


def registered_kernels():
    from tensorflow.python.framework import kernels

    return list(kernels.get_all_registered_kernels().kernel)


def xla_kernels(tf, ordinary):
    """XLA makes its kernels on first use, so they are those that one compilation adds."""
    try:
        tf.function(lambda x: x + x, jit_compile=True)(tf.constant(1.0))
    except tf.errors.OpError:
        make_xla_kernels_without_compiler()
    known = {kernel.SerializeToString(deterministic=True) for kernel in ordinary}
    return [
        kernel
        for kernel in registered_kernels()
        if kernel.device_type.endswith("_JIT") and kernel.SerializeToString(deterministic=True) not in known
    ]


def make_xla_kernels_without_compiler():
    """Some builds link XLA's registrations but no compiler. One with neither has no XLA kernels to record."""
    internals = sys.modules.get("tensorflow.python._pywrap_tensorflow_internal")
    library = internals and ctypes.CDLL(internals.__file__)
    register = getattr(library, "_ZN10tensorflow13XlaOpRegistry26RegisterCompilationKernelsEv", None)
    if register:
        register()


def row(kernel, name):
    """`[device, class, constraints, host memory, label, priority]`, less the empty fields at its end."""
    fields = [kernel.device_type, name, constraints_of(kernel), list(kernel.host_memory_arg), kernel.label, kernel.priority]
    while len(fields) > 2 and not fields[-1]:
        fields.pop()
    return fields


def constraints_of(kernel):
    from tensorflow.core.framework import types_pb2

    constraints = {}
    for constraint in kernel.constraint:
        allowed = constraint.allowed_values.list
        values = [*map(types_pb2.DataType.Name, allowed.type), *(s.decode() for s in allowed.s), *allowed.i, *allowed.b]
        constraints[constraint.name] = [value for value in constraints.get(constraint.name, values) if value in values]
    return constraints


def class_name(kernel, siblings):
    """A KernelDef holds no class name: ask TensorFlow's lookup about a node that only this kernel wins."""
    from tensorflow.core.framework import node_def_pb2
    from tensorflow.python.util import _pywrap_kernel_registry as registry

    own = constraints_of(kernel)
    rivals = [
        (other.priority, constraints_of(other))
        for other in siblings
        if (other.device_type, other.label) == (kernel.device_type, kernel.label) and other is not kernel
    ]
    # The lookup fails unless the node has every attr that a rival constrains.
    choices = {name: candidates(values) for _, rival in rivals for name, values in rival.items()}
    choices.update(own)
    stronger = [rival for priority, rival in rivals if priority >= kernel.priority]
    for values in itertools.islice(itertools.product(*choices.values()), MAX_TRIALS):
        attrs = dict(zip(choices, values))
        if any(all(attrs[name] in allowed for name, allowed in rival.items()) for rival in stronger):
            continue
        node = node_def_pb2.NodeDef(name="probe", op=kernel.op, device=f"/device:{kernel.device_type}:0")
        node.attr["_kernel"].s = kernel.label.encode()
        for name, value in attrs.items():
            set_attr(node.attr[name], value)
        return registry.TryFindKernelClass(node.SerializeToString()).decode()
    return ""


def candidates(values):
    """Values of the same kind, at least one of which a rival does not take."""
    from tensorflow.core.framework import types_pb2

    sample = values[0] if values else "DT_FLOAT"
    if isinstance(sample, bool):
        return [False, True]
    if isinstance(sample, int):
        return [max(values) + 1]
    return list(types_pb2.DataType.keys())[1:] if sample.startswith("DT_") else ["".join(values) + "?"]


def set_attr(attr, value):
    from tensorflow.core.framework import types_pb2

    if isinstance(value, bool):
        attr.b = value
    elif isinstance(value, int):
        attr.i = value
    elif value.startswith("DT_"):
        attr.type = types_pb2.DataType.Value(value)
    else:
        attr.s = value.encode()


def as_json(message):
    from google.protobuf import json_format

    return json_format.MessageToDict(message)


def without_prose(value):
    if isinstance(value, list):
        return [without_prose(item) for item in value]
    if isinstance(value, dict):
        return {field: without_prose(item) for field, item in value.items() if field not in PROSE}
    return value


def group_by(items, key_of):
    groups = collections.defaultdict(list)
    for item in items:
        groups[key_of(item)].append(item)
    return groups
