import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** As browsers read text: UTF-8, or the UTF-16 that a byte order mark announces, as PowerShell's `>` writes it. */
export function decode(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}
