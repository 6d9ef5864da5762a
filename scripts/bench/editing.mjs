import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-languageserver/node";
import { memoryOf, oplens, treeAt } from "./measure.mjs";

/** A file of a tree, a pattern for a line to hover over, and a fault that is added to its end and taken away again. */
const KERNEL_FILE = {
  variable: "OPLENS_TENSORFLOW_TREE",
  path: "tensorflow/core/kernels/cwise_op_abs.cc",
  languageId: "cpp",
  hovered: /(?<=^RE)GISTER/,
  fault: (number) => `\nREGISTER_OP("Typed${number}").Attr("n: int32");\n`,
  code: "tf/invalid-spec",
};
const PYTHON_FILE = {
  variable: "OPLENS_PYTORCH_TREE",
  path: "torch/ao/quantization/fx/_decomposed.py",
  languageId: "python",
  hovered: /(?<=^@impl\(quantized_decomposed_lib, ")quantize/,
  fault: (number) => `\nquantized_decomposed_lib.define("typed${number}(double x) -> Tensor")\n`,
  code: "torch/invalid-schema",
};
/** Loaded into the server. Resident memory swings with the collector's timing, which would hide a slow leak. */
const TELLS_LIVE_HEAP = 'process.on("message", () => (gc(), process.send(process.memoryUsage().heapUsed)));';

export const editingBenchmarks = [
  edits("edit", KERNEL_FILE),
  edits("edit-python", PYTHON_FILE),
  {
    name: "endurance",
    title: "the server's memory after 5,000 edits, against after 1,000",
    run() {
      return withEditor(KERNEL_FILE, treeAt(KERNEL_FILE.variable), async (editor) => {
        const after = async (first, last) => {
          const started = performance.now();
          for (let number = first; number < last; number++) await editor.toggleFault(number);
          const seconds = (performance.now() - started) / 1000;
          return { seconds, peakBytes: memoryOf(editor.pid, "VmRSS"), liveBytes: await editor.liveHeap() };
        };
        const [early, late] = [await after(0, 1000), await after(1000, 5000)];
        return {
          runs: { "1,000 edits": early, "4,000 more": late },
          ratios: [
            { title: "resident memory", value: late.peakBytes / early.peakBytes, atMost: 1.1 },
            { title: "live heap", value: late.liveBytes / early.liveBytes, atMost: 1.1 },
          ],
        };
      });
    },
  },
];

function edits(name, edited) {
  return {
    name,
    title: `from an edit to its diagnostic with the tree in ${edited.variable} open, against only that file open`,
    async run() {
      const timeEdits = (editor) => median(200, (number) => editor.toggleFault(number));
      const alone = await withEditor(edited, undefined, timeEdits);
      let firstHover;
      const whole = await withEditor(edited, treeAt(edited.variable), timeEdits, (seconds) => (firstHover = seconds));
      return {
        runs: {
          "only the file": { seconds: alone },
          "the whole tree": { seconds: whole },
          "first hover, while indexing": { seconds: firstHover },
        },
        ratios: [{ title: "time", value: whole / alone, atMost: 2 }],
      };
    },
  };
}

async function median(count, work) {
  const times = [];
  for (let number = 0; number < count; number++) {
    const started = performance.now();
    await work(number);
    times.push((performance.now() - started) / 1000);
  }
  return times.sort((a, b) => a - b)[count >> 1];
}

/** Starts a server, opens the file, and hands over once the first index is done. */
async function withEditor(edited, folder, use, onFirstHover) {
  const file = path.join(treeAt(edited.variable), edited.path);
  const started = performance.now();
  const [program, ...args] = oplens("lsp", "--stdio");
  const flags = ["--expose-gc", "--import", `data:text/javascript,${TELLS_LIVE_HEAP}`];
  const server = spawn(program, [...flags, ...args], { stdio: ["pipe", "pipe", "inherit", "ipc"] });
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  const uri = pathToFileURL(file).href;
  const text = readFileSync(file, "utf8");
  let onDiagnostics = () => {};
  connection.onNotification(
    "textDocument/publishDiagnostics",
    (params) => params.uri === uri && onDiagnostics(params.diagnostics),
  );
  connection.onRequest(() => null);
  connection.listen();
  try {
    const workspaceFolders = folder ? [{ uri: pathToFileURL(folder).href, name: "tree" }] : null;
    await connection.sendRequest("initialize", {
      processId: process.pid,
      rootUri: null,
      capabilities: {},
      workspaceFolders,
    });
    await connection.sendNotification("initialized", {});
    await connection.sendNotification("textDocument/didOpen", {
      textDocument: { uri, languageId: edited.languageId, version: 0, text },
    });
    const lines = text.split("\n");
    const line = lines.findIndex((each) => edited.hovered.test(each));
    const hover = await connection.sendRequest("textDocument/hover", {
      textDocument: { uri },
      position: { line, character: lines[line].search(edited.hovered) },
    });
    if (!hover) throw new Error(`no hover at line ${line + 1} of ${file}`);
    onFirstHover?.((performance.now() - started) / 1000);

    const toggleFault = (number) =>
      new Promise((resolve) => {
        const faulty = number % 2 === 0;
        onDiagnostics = (all) => all.some(({ code }) => code === edited.code) === faulty && resolve();
        const contentChanges = [{ text: faulty ? text + edited.fault(number) : text }];
        void connection.sendNotification("textDocument/didChange", {
          textDocument: { uri, version: number + 1 },
          contentChanges,
        });
      });
    while ((await connection.sendRequest("oplens/status", {})).indexing) await setTimeout(100);
    const liveHeap = async () => {
      server.send("collect");
      return (await once(server, "message"))[0];
    };
    return await use({ toggleFault, liveHeap, pid: server.pid });
  } finally {
    connection.dispose();
    server.kill();
  }
}
