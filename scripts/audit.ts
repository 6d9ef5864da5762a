// Counts a tree's registrations by a text search that shares no code with the readers, and lists those that OpLens neither
// read nor listed as unread. Usage: npx tsx scripts/audit.ts FOLDER
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { canonicalPath } from "../server/src/workspace/files/paths";
import { readWorkspace } from "../server/src/workspace/open";

const SEARCHES = [
  {
    files: /\.(c|cc|cpp|cxx|cu|cuh|h|hpp|inc|mm|mu|hip|sycl)$/,
    // Comments, strings and directives. A registration in a macro's body is counted nowhere, since only its uses register.
    notCode: /\/\/.*|\/\*[^]*?\*\/|R"(\w*)\([^]*?\)\1"|"(?:\\.|[^"\\\n])*"|^[ \t]*#(?:.*\\\r?\n)*.*/gm,
    sites:
      /\.impl\((?<=\b(?:m|ops|\w*lib\w*|\w*_ops)\s*\.impl\()|\.def\((?<=TORCH_LIBRARY\w*\([^()]*\)\s*\{[^{}]*\b(?:m|ops)\.def\()|\bREGISTER_(?:OP|XLA_OP|\w*KERNEL_BUILDER)\(/g,
  },
  {
    files: /\.py$/,
    notCode: /#.*|("""|''')[^]*?\1|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g,
    sites:
      /lib\w*\.(?:impl|define)\(|(?<=\.library\.|@|(?<!def )direct_register_)(?:custom_op|triton_op)\(|(?<=[.@])register_fake\(|(?<=@\w+\.)register_fake\b|@(?:register_kernel|compile_ops)\(/gi,
  },
  { files: /functions\.yaml$/, notCode: /#.*/g, sites: /(?<=^ +dispatch:\n +)\w/gm },
];

async function audit(root: string): Promise<void> {
  const workspace = await readWorkspace({ root, paths: ["."], log: console.error });
  const tracked = execFileSync("git", ["ls-files", "-z"], { cwd: root, encoding: "utf8", maxBuffer: 2 ** 28 }).split(
    "\0",
  );
  const missed: string[] = [];
  let total = 0;
  for (const { files, notCode, sites } of SEARCHES) {
    for (const name of tracked.filter((each) => files.test(each) && workspace.claims(`${root}/${each}`))) {
      const file = `${root}/${name}`;
      const code = readFileSync(file, "utf8").replace(notCode, (text) => text.replace(/[^\n]/g, " "));
      const spans = workspace
        .factsIn(file)
        .flatMap(({ topic, fact }) => (topic.name === "torch/library" ? [] : [fact.span]));
      for (const { index } of code.matchAll(sites)) {
        total++;
        if (!spans.some(({ start, end }) => start <= index && index < end))
          missed.push(`${name}:${code.slice(0, index).split("\n").length}`);
      }
    }
  }
  console.log([`${total} sites, ${missed.length} with no fact at their place`, ...missed].join("\n"));
}

void audit(canonicalPath(process.argv[2] ?? "."));
