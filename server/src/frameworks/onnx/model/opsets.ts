/** The exporter's rule looks up towards this opset from below, and down towards it from above. */
export const PIVOT_OPSET = 9;
export const FIRST_OPSET = 7;
export const LAST_OPSET = 20;

/** The torch.export exporter has no function for a lower opset, and `onnx_impl` introduces one at this by default. */
export const TORCHLIB_OPSET = 18;

/** The opsets that the TorchScript exporter can target. */
export const TARGETS: readonly number[] = Array.from(
  { length: LAST_OPSET - FIRST_OPSET + 1 },
  (_, n) => FIRST_OPSET + n,
);

/** Which of the registered opsets serves a target. So one at 1 serves 9 and up, but neither 7 nor 8. */
export function servingOpset(target: number, registered: Iterable<number>): number | undefined {
  const opsets = [...registered].sort((a, b) => a - b);
  return target >= PIVOT_OPSET
    ? opsets.findLast((opset) => opset <= target)
    : opsets.find((opset) => target <= opset && opset <= PIVOT_OPSET);
}

/** `9`, `7–10, 13`. */
export function opsetRanges(opsets: Iterable<number>): string {
  const runs: [first: number, last: number][] = [];
  for (const opset of [...new Set(opsets)].sort((a, b) => a - b)) {
    const open = runs.at(-1);
    if (open?.[1] === opset - 1) open[1] = opset;
    else runs.push([opset, opset]);
  }
  return runs.map(([first, last]) => (first === last ? `${first}` : `${first}–${last}`)).join(", ");
}

/** `opset 9`, `opsets 7–10, 13`. */
export function opsetsLabel(opsets: readonly number[]): string {
  return `${opsets.length === 1 ? "opset" : "opsets"} ${opsetRanges(opsets)}`;
}
