import { unique, uniqueBy } from "../../../core/collections";
import { isBuiltIn, placeOf } from "../../../core/fact";
import type { OpCall } from "../../../core/answers/op-call";
import type { Registry } from "../../../core/registry";
import { code, muted, type Line, type Phrase, type Report } from "../../../core/report";
import { counted, listed } from "../../../core/text/wording";
import { deviceOfCall, queryOf, refusalOf } from "./call";
import { intersected } from "../model/constraints";
import { isXlaBackend } from "../model/device";
import type { TensorFlowKernel } from "../model/facts";
import { countMisses, isForDevice, lookUpKernel, whyNot, type KernelQuery, type KernelLookup } from "./lookup";
import { gatherOp, knowsKernelsOn, wholeOpDef, withoutTests, type TensorFlowOp } from "../model/op";
import { showAttrValue } from "../model/op-def";
import { signatureOf } from "../model/signature";
import { showTypes, whyUnknown } from "../editor/table";

const MOST_NEAR_MISSES = 4;

export function resolveCall(name: string, call: OpCall, registry: Registry): Report | undefined {
  const device = deviceOfCall(call);
  if (isXlaBackend(device)) return undefined;
  const op = gatherOp(name, registry);
  return resolveAmong(withoutTests(op.kernels), op, call, knowsKernelsOn(op, device, registry));
}

/** Which of these kernels runs, and why those that came close do not. `isSure` says that the device has no others. */
export function resolveAmong(
  kernels: readonly TensorFlowKernel[],
  op: TensorFlowOp,
  call: OpCall,
  isSure: boolean,
): Report {
  const opDef = wholeOpDef(op);
  const query = queryOf(call, opDef, kernels);
  const refusal = refusalOf(query, opDef);
  const lookup = lookUpKernel(kernels, query);
  const chosen = lookup.outcome === "found" && refusal === undefined ? lookup.kernel : undefined;
  const reasonFor = (kernel: TensorFlowKernel) =>
    lookup.outcome === "found" && kernel === lookup.kernel ? "the op refuses the call" : whyNot(kernel, query, lookup);
  const others = kernels.filter((kernel) => kernel !== chosen);
  const close = closeKernels(others, query, lookup);
  const rows = close.map((kernel) => [
    kernel.device,
    showTypes(intersected(kernel.constraints), opDef),
    named(kernel),
    reasonFor(kernel),
  ]);
  const notes = [
    ...restNotes(others.filter((kernel) => !close.includes(kernel))),
    ...(call.autocast || call.inferenceMode ? ["Autocast and inference mode are PyTorch's, and play no part."] : []),
  ];

  const given = [...query.attrs].filter(
    ([attr]) =>
      attr in (call.attrs ?? {}) || kernels.some((kernel) => kernel.constraints.some((each) => each.attr === attr)),
  );
  const attrs = given.map(([attr, value]) => `${attr} = ${showAttrValue(value)}`).join(", ");
  return {
    title: `${op.name} on ${query.device}${attrs && ` with ${attrs}`}`,
    signature: op.definition && signatureOf(op.definition.opDef),
    sections: [
      {
        notes:
          refusal === undefined ? verdict(lookup, query, isSure ? undefined : whyUnknown(query.device, op)) : [refusal],
      },
      rows.length > 0
        ? { title: "Kernels that came close", columns: ["device", "types", "kernel", "why not"], rows, notes }
        : { notes },
    ],
  };
}

/** Those that take the call's attrs on its device. Where none runs, also the nearest misses and other devices' matches. */
function closeKernels(kernels: readonly TensorFlowKernel[], query: KernelQuery, lookup: KernelLookup) {
  const misses = (kernel: TensorFlowKernel) => countMisses(kernel, query);
  const onDevice = kernels.filter((kernel) => isForDevice(kernel, query));
  const rivals = onDevice.filter((kernel) => misses(kernel) === 0);
  if (lookup.outcome === "broken") return unique([lookup.kernel, ...rivals]);
  if (lookup.outcome !== "none") return rivals;
  const nearest = onDevice
    .filter((kernel) => misses(kernel) > 0)
    .sort((a, b) => misses(a) - misses(b) || Number(isBuiltIn(a)) - Number(isBuiltIn(b)));
  const elsewhere = kernels.filter((kernel) => !isForDevice(kernel, query) && misses(kernel) === 0);
  return [...rivals, ...nearest.slice(0, MOST_NEAR_MISSES), ...uniqueBy(elsewhere, ({ device }) => device)];
}

function restNotes(rest: readonly TensorFlowKernel[]): Line[] {
  const devices = listed(unique(rest.map(({ device }) => device)));
  return rest.length > 0 ? [[muted(`The op's table has ${counted(rest.length, "more kernel")}, for ${devices}.`)]] : [];
}

function verdict(lookup: KernelLookup, { device }: KernelQuery, doubt: string | undefined): Line[] {
  switch (lookup.outcome) {
    case "found": {
      const { kernel, tied } = lookup;
      const isFallback = kernel.device !== device;
      const why = isFallback
        ? `no ${doubt ? "known " : ""}${device} kernel matches, and this ${kernel.device} one does`
        : `it matches${kernel.priority === 0 ? "" : ` at priority ${kernel.priority}`}`;
      return [
        [...named(kernel), ` runs: ${why}.`],
        ...(isFallback && doubt ? [`${device} may have a kernel of its own: ${doubt}.`] : []),
        ...(tied.length > 0
          ? ["Kernels of a lower priority tie, which may fail the call, by the order of a hash table."]
          : []),
      ];
    }
    case "none":
      return [
        doubt
          ? `Unknown: no known kernel matches, and ${doubt}.`
          : 'No kernel matches: the call throws "No OpKernel was registered".',
      ];
    case "ambiguous":
      return [`${lookup.kernels.length} kernels tie: the call throws "Multiple OpKernel registrations match".`];
    case "broken":
      return [["The call throws at ", ...named(lookup.kernel), `: ${lookup.reason}.`]];
  }
}

function named(kernel: TensorFlowKernel): (string | Phrase)[] {
  const { only } = kernel.scope;
  return [code(kernel.className || "?", placeOf(kernel)), ...(only ? [" ", muted(`(${only.join(", ")} only)`)] : [])];
}
