import { runCommand } from "./cli/program";

// Loading the protocol's libraries would slow every other command down.
void runCommand(async () => (await import("./lsp/server")).startServer());
