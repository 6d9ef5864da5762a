/** Something that the user can mend. Its message is shown as it is, in one line and with no stack. */
export class UserError extends Error {}

/** A file passed a stated limit. It is left out with a `workspace/limit` finding, and the others go on. */
export class LimitError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For the log, where a fault of our own needs its stack. */
export function faultOf(error: unknown): string {
  return (error instanceof Error && error.stack) || String(error);
}
