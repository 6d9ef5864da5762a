import { UserError } from "../core/errors";

export function startServer(): void {
  throw new UserError("The language server is not built yet.");
}
