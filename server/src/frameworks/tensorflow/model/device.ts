/** Kernels of this device serve any real device that has no match of its own. */
export const DEFAULT_DEVICE = "DEFAULT";

const PART =
  /\/(?:job:(?:\*|[A-Za-z]\w*)|(?:replica|task):(?:\*|\d+)|device:(?:\*|([A-Za-z]\w*))(?::(?:\*|\d+))?|(cpu|gpu|CPU|GPU):(?:\*|\d+))/y;

/**
 * The device type in a name such as `/job:worker/device:GPU:0`.
 * Empty for a name with no type, and undefined for one that TensorFlow cannot parse.
 */
export function deviceTypeOf(name: string): string | undefined {
  if (name === "/") return "";
  let type = "";
  for (PART.lastIndex = 0; PART.lastIndex < name.length;) {
    const part = PART.exec(name);
    if (!part) return undefined;
    if (part[0].startsWith("/device:") || part[2]) type = part[1] ?? part[2]?.toUpperCase() ?? "";
  }
  return type;
}

/** An XLA backend only compiles, so it never falls back on `DEFAULT` kernels. */
export function isXlaBackend(device: string): boolean {
  return /^XLA_\w+_JIT$/.test(device);
}
