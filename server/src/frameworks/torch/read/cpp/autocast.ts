import type { MeasuredTraits } from "../../model/traits";

const DEVICES = ["CPU", "CUDA", "MTIA", "MAIA", "XPU", "MPS", "PRIVATEUSEONE"];

/**
 * Stand-ins for the macros of `ATen/autocast_mode.h`, which lies outside a backend's workspace.
 * They register the same ops, with the cast policy as the kernel's name.
 */
export const autocastMacros = (opsByPolicy: MeasuredTraits["autocastOps"]): string =>
  [
    `#define KERNEL1(device, op, policy) m.impl("aten::" #op, autocast<policy>);`,
    `#define KERNEL2(device, op, overload, policy) m.impl("aten::" #op "." #overload, autocast<policy>);`,
    `#define AUTOCAST_FOURTH_(a, b, c, fourth, ...) fourth`,
    `#define KERNEL(device, ...) AUTOCAST_FOURTH_(__VA_ARGS__, KERNEL2, KERNEL1, )(device, __VA_ARGS__)`,
    `#define KERNEL_DIFFERENT_REDISPATCH_SIGNATURE(device, f, name, from, to, policy) m.impl("aten::" name, autocast<policy>);`,
    ...["KERNEL", "KERNEL_DIFFERENT_REDISPATCH_SIGNATURE"].flatMap((macro) =>
      DEVICES.map((device) => `#define ${macro}_${device}(...) ${macro}(${device}, __VA_ARGS__)`),
    ),
    ...Object.entries(opsByPolicy).map(([policy, ops]) => {
      // The ops of one list are called again with a dtype added, and so it has another form.
      const useOf = (op: string) =>
        policy === "DIFFERENT_REDISPATCH_SIGNATURE"
          ? `each(f, "${op}", from, to, fp32_append_dtype)`
          : `each(${op.replace(".", ", ")})`;
      return `#define AT_FORALL_${policy}(each) ${ops.map(useOf).join(" ")}`;
    }),
    "",
  ].join("\n");
