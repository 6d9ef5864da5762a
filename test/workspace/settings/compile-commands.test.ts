import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import fc from "fast-check";
import { disk } from "../../../server/src/workspace/files/disk";
import { CompileCommands } from "../../../server/src/workspace/settings/compile-commands";
import { scratchFolder, writeFiles, writeFixture } from "../../support/fixture";
import { fuzzRuns } from "../../support/fuzz";

const FOLDERS = ["one", "two", "my three"];

/** Preprocessing `a.cpp` shows each macro's value, and the folder in which each kind of include was found. */
const PROJECT = {
  "a.cpp": `
    #if __has_include("where.h")
    #include "where.h"
    #endif
    quoted
    #if __has_include(<where.h>)
    #include <where.h>
    #endif
    angled A B F(1) FORCED __cplusplus`,
  ...Object.fromEntries(FOLDERS.map((folder) => [`${folder}/where.h`, `found in ${folder}\n`])),
  "first.h": "#undef FORCED\n#define FORCED first\nfirst code A\n",
  "two/second.h": "#undef FORCED\n#define FORCED second\nsecond code\n",
  "flags.rsp": `-DA='from a file' -I "my three"\r\n@more.rsp\n`,
  "more.rsp": String.raw`-DB=\"quoted\ text\" -iquote two`,
};

/** Pieces of a command, as a shell takes them. */
const piece = fc.oneof(
  fc
    .tuple(
      fc.constantFrom("-I", "-I ", "-iquote", "-iquote ", "-isystem", "-isystem ", "-idirafter ", "-Wp,-I"),
      fc.constantFrom(...FOLDERS.map((folder) => `'${folder}'`), "./one/", "two/../one"),
    )
    .map((parts) => parts.join("")),
  fc.constantFrom(
    ...["-DA", "-D A=2", "-DA=", "-UA", "-U B", "--define-macro=B=3", "'-DF(x)=x + 1'", "-UF"],
    ...[String.raw`-DB=\"text\"`, String.raw`"-DB=\"a b\""`, String.raw`-DA='"it'\''s"'`, String.raw`-DA=a\ b`],
    ...["-Wp,-DA=4,-UB", "-Wp,-D,B=5", "-Xpreprocessor -DA=6", "@flags.rsp", "@more.rsp"],
    ...["-include first.h", "-includefirst.h", "-imacros first.h", "-Itwo -include second.h", "-imacros two/second.h"],
    ...["-std=c++11", "-std=gnu++14", "--std=c++17", "-std=c++2a", "-O2", "-Wall", "-fPIC"],
  ),
);

function flagsOf(root, entry, project = root) {
  writeFiles(root, { "compile_commands.json": JSON.stringify([{ directory: root, file: "a.cpp", ...entry }]) });
  return new CompileCommands(disk, `${project}/compile_commands.json`, project).flagsOf(`${project}/a.cpp`);
}

/** The plainest arguments that say what the flags say. */
function argumentsFor({ defines, quotePaths, includePaths, forcedIncludes }) {
  return [
    ...Object.entries(defines).flatMap(([head, value]) => [
      `-U${head.replace(/\(.*/, "")}`,
      ...(value === null ? [] : [`-D${head}=${value}`]),
    ]),
    ...quotePaths.flatMap((folder) => ["-iquote", folder]),
    ...includePaths.flatMap((folder) => ["-I", folder]),
    ...forcedIncludes.flatMap(({ file, macrosOnly }) => [macrosOnly ? "-imacros" : "-include", file]),
  ];
}

suite("the compilation database", () => {
  test("a command's flags give what g++ -E gives for the command", function () {
    if (spawnSync("g++", ["--version"]).status !== 0) return this.skip();
    const root = writeFixture(PROJECT);
    const preprocessed = (program, args) => {
      const { status, stdout, stderr } = spawnSync(program, args, { cwd: root, encoding: "utf8" });
      assert.equal(status, 0, stderr);
      return stdout.trim().split(/\s+/).join(" ");
    };
    fc.assert(
      fc.property(fc.array(piece, { minLength: 3, maxLength: 9 }), (pieces) => {
        const command = `g++ ${pieces.join(" ")} -E -P a.cpp`;
        const plain = [...argumentsFor(flagsOf(root, { command })), "-E", "-P", "a.cpp"];
        assert.equal(preprocessed("g++", plain), preprocessed("sh", ["-c", command]));
      }),
      { seed: 5, numRuns: fuzzRuns(60) },
    );
  });

  test("nvcc's spellings", () => {
    const root = writeFixture({ "pre.h": "", "includes.rsp": '-I"my inc" -isystem=sys' });
    const command =
      "ccache /usr/local/cuda/bin/nvcc -forward-unknown-to-host-compiler -DA,B=2 --options-file includes.rsp " +
      "--pre-include=pre.h -Xcompiler=-fPIC,-DC --std c++20 -x cu -c a.cpp -o a.o";
    assert.deepEqual(flagsOf(root, { command }), {
      defines: { __cplusplus: "202002L", __NVCC__: "1", __CUDACC__: "1", A: "1", B: "2", C: "1" },
      quotePaths: [],
      includePaths: [`${root}/my inc`, `${root}/sys`],
      forcedIncludes: [{ file: `${root}/pre.h`, macrosOnly: false }],
    });
  });

  test("MSVC's spellings and Windows' quoting", () => {
    const root = writeFixture({ "inc/deep/pre.h": "" });
    const command = String.raw`"C:\Program Files\cl.exe" /nologo /DA#2 /D "B=\"x y\"" /UC /Iinc\deep -external:Isys /FIpre.h /std:c++20 /Zc:__cplusplus /c a.cpp`;
    const windows = { _WIN32: "1", __linux__: null, _MSVC_LANG: "202002L", __cplusplus: "202002L" };
    assert.deepEqual(flagsOf(root, { command }), {
      defines: { ...windows, A: "2", B: '"x y"', C: null },
      quotePaths: [],
      includePaths: [`${root}/inc/deep`, `${root}/sys`],
      forcedIncludes: [{ file: `${root}/inc/deep/pre.h`, macrosOnly: false }],
    });
  });

  test("a project is found through a link, whichever of the build and the check used it", () => {
    const real = writeFixture({ "a.cpp": "", "inc/a.h": "" });
    const link = `${scratchFolder()}/link`;
    symlinkSync(real, link, "junction");
    for (const [built, checked] of [
      [real, link],
      [link, real],
    ]) {
      const { includePaths } = flagsOf(built, { arguments: ["g++", `-I${built}/inc`, "a.cpp"] }, checked);
      assert.deepEqual(includePaths, [`${checked}/inc`]);
    }
  });
});
