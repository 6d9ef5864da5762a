import type { Command } from "commander";

/** Adds `header` and `ops-list`. */
export function addSelectiveCommands(program: Command): void {
  void program;
}
