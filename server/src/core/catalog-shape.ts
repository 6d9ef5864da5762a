import type * as z from "zod/mini";
import { UserError } from "./errors";

/** A section of a user's snapshot, checked against its shape. */
export function validSection<T>(name: string, shape: z.ZodMiniType<T>, data: unknown): T {
  const result = shape.safeParse(data);
  if (result.success) return result.data;
  const field = ["sections", name, ...(result.error.issues[0]?.path ?? [])].join(".");
  throw new UserError(`The catalog's "${field}" is missing or malformed. Record it again with "oplens snapshot".`);
}
