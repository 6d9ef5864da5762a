const room = (names) => `^server/src/(${names})/`;
const forbid = (name, from, to) => ({ name, severity: "error", from, to });

module.exports = {
  forbidden: [
    forbid("core-is-first", { path: room("core") }, { path: room("syntax|frameworks|workspace|render|lsp|cli") }),
    forbid(
      "syntax-knows-no-framework",
      { path: room("syntax") },
      { path: room("frameworks|workspace|render|lsp|cli") },
    ),
    forbid("frameworks-know-no-face", { path: room("frameworks") }, { path: room("workspace|render|lsp|cli") }),
    forbid("workspace-knows-no-face", { path: room("workspace") }, { path: room("render|lsp|cli") }),
    forbid("render-knows-only-core", { path: room("render") }, { path: room("syntax|frameworks|workspace|lsp|cli") }),
    forbid("lsp-is-not-cli", { path: room("lsp") }, { path: room("cli") }),
    forbid("cli-is-not-lsp", { path: room("cli") }, { path: room("lsp") }),
    forbid(
      "pytorch-is-not-tensorflow",
      { path: room("frameworks/(torch|onnx)") },
      { path: room("frameworks/(tensorflow|xla|selective)") },
    ),
    forbid(
      "tensorflow-is-not-pytorch",
      { path: room("frameworks/(tensorflow|xla|selective)") },
      { path: room("frameworks/(torch|onnx)") },
    ),
    forbid(
      "bases-know-no-dependents",
      { path: room("frameworks/(torch|tensorflow)") },
      { path: room("frameworks/(onnx|xla|selective)") },
    ),
    forbid(
      "no-disk-or-protocol-below-workspace",
      { path: room("core|syntax|frameworks|render") },
      { path: "^(node:)?(fs|child_process|net|http)|node_modules/vscode-language" },
    ),
    forbid(
      "one-door-to-the-disk",
      { path: "^server/src/", pathNot: "^server/src/workspace/files/disk\\.ts$" },
      { path: "^(node:)?fs(/|$)|node_modules/write-file-atomic/" },
    ),
    forbid("client-asks-the-server", { path: "^client/" }, { path: "^server/", pathNot: "^server/src/lsp/protocol" }),
    forbid("server-knows-no-client", { path: "^server/" }, { path: "^client/" }),
    forbid("no-cycles", {}, { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } }),
    forbid("no-cycles-of-types-in-cpp", { path: room("syntax/cpp") }, { circular: true }),
  ],
  options: {
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    doNotFollow: { path: "node_modules" },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["node", "require", "types", "default"] },
  },
};
