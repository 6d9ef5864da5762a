import { spawnSync } from "node:child_process";
import { measureInTurns, oplens, pythonWith, Skipped, treeAt } from "./measure.mjs";

const MEGABYTES = 400;
const ROUNDS = 11;

export const treeBenchmarks = [
  tree("tensorflow", "OPLENS_TENSORFLOW_TREE", "tensorflow", 1),
  tree("pytorch", "OPLENS_PYTORCH_TREE", "torch", 2),
  tree("extension", "OPLENS_EXTENSION_TREE", "torch", 0.15),
  tree("flashinfer", "OPLENS_FLASHINFER_TREE", "torch", 1),
  {
    name: "releases",
    title: "check of the tree in OPLENS_FBGEMM_TREE by three releases, against one",
    async run() {
      const commands = ["torch-2.14", "torch-2.7,torch-2.10,torch-2.14"].map((each) =>
        oplens("check", "--release", each),
      );
      const [one, three] = await measureInTurns(commands, {
        cwd: treeAt("OPLENS_FBGEMM_TREE"),
        rounds: ROUNDS,
        statuses: [0, 1],
      });
      return {
        runs: { "one release": one, "three releases": three },
        ratios: [{ title: "time", value: three.seconds / one.seconds, atMost: 1.5 }],
      };
    },
  },
];

function tree(name, variable, framework, atMost) {
  return {
    name,
    title: `check of the tree in ${variable}, against importing ${framework}`,
    async run() {
      const cwd = treeAt(variable);
      // Without -P, Python would import the tree itself.
      const commands = {
        "oplens check": oplens("check"),
        [`import ${framework}`]: [pythonWith(framework), "-P", "-c", `import ${framework}`],
        ...(spawnSync("rg", ["--version"]).error ? {} : { "rg -l REGISTER_": ["rg", "-l", "REGISTER_", "."] }),
      };
      const measured = await measureInTurns(Object.values(commands), { cwd, rounds: ROUNDS, statuses: [0, 1] });
      const [check, load, search] = measured;
      if (check.peakBytes === undefined) throw new Skipped("peak memory can be read only on Linux");
      return {
        runs: Object.fromEntries(Object.keys(commands).map((label, index) => [label, measured[index]])),
        ratios: [
          { title: "time against the import", value: check.seconds / load.seconds, atMost },
          { title: "peak memory in MB", value: check.peakBytes / 1e6, atMost: MEGABYTES },
          ...(search ? [{ title: "time against rg", value: check.seconds / search.seconds }] : []),
        ],
      };
    },
  };
}
