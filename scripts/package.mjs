// Makes the .vsix: at the path given, or else in the root of the project.
import { createVSIX } from "@vscode/vsce";

await createVSIX({
  packagePath: process.argv[2],
  // Everything is bundled, and the README's links lead to files that the package holds.
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
