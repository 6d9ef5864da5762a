import { LimitError } from "../../core/errors";

/** Each is far above what the frameworks' own sources need. `docs/settings.md` states them. */
const LIMITS = {
  "nested includes": 200,
  includes: 200_000,
  "levels of nesting": 256,
  tokens: 3_000_000,
  "tokens of macro expansion": 4_000_000,
} as const;

export function checkLimit(what: keyof typeof LIMITS, count: number): void {
  if (count > LIMITS[what]) throw new LimitError(`more than ${LIMITS[what].toLocaleString("en")} ${what}`);
}
