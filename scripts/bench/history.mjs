import { execFileSync } from "node:child_process";
import { measureInTurns, oplens, treeAt } from "./measure.mjs";

/** Each commit changes registrations: FBGEMM's adds an op, and TensorFlow's adds GPU kernels and edits their header. */
export const historyBenchmarks = [
  oneCommit("diff-fbgemm", "OPLENS_FBGEMM_TREE", "9dcef0062"),
  oneCommit("diff-tensorflow", "OPLENS_TENSORFLOW_TREE", "a8556737c92"),
];

function oneCommit(name, variable, commit) {
  return {
    name,
    title: `diff and check --since for the commit ${commit} of the repository in ${variable}, against check`,
    async run(cwd) {
      execFileSync("git", ["clone", "--quiet", "--shared", "--no-checkout", treeAt(variable), cwd]);
      execFileSync("git", ["checkout", "--quiet", "--detach", commit], { cwd });
      const commands = [["check"], ["diff", "HEAD^"], ["check", "--since", "HEAD^"]];
      const measured = await measureInTurns(
        commands.map((args) => oplens(...args)),
        { cwd, statuses: [0, 1] },
      );
      const [check, diff, since] = measured;
      if (/^No (op|change)/m.test(diff.stdout)) throw new Error("diff found no change");
      return {
        runs: Object.fromEntries(commands.map((args, index) => [`oplens ${args.join(" ")}`, measured[index]])),
        ratios: [
          { title: "diff against check", value: diff.seconds / check.seconds, atMost: 1.5 },
          { title: "check --since against check", value: since.seconds / check.seconds, atMost: 1.5 },
        ],
      };
    },
  };
}
