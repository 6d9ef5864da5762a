export function lowering(calls: string, className = "ScaleXlaOp", op = "Scale") {
  return `REGISTER_XLA_OP(Name("${op}")${calls}, ${className});`;
}

export const ON_CPU = ".Device(DEVICE_CPU_XLA_JIT)";
export const ON_GPU = ".Device(DEVICE_GPU_XLA_JIT)";
