import { execFileSync } from "node:child_process";
import { ensure } from "../../server/src/core/collections";
import { writeFixture } from "../support/fixture";
import { runPythonJson } from "./support";

const FLAGS = `
import json, os, tensorflow as tf
print(json.dumps({"include": tf.sysconfig.get_include(), "compile": tf.sysconfig.get_compile_flags(),
                  "link": tf.sysconfig.get_link_flags(), "prefix": os.sys.prefix}))`;

/** XLA's headers declare GPU code with two LLVM containers that TensorFlow's packages leave out. No kernel uses them. */
const MISSING_HEADERS = {
  "llvm/ADT/ArrayRef.h":
    "#pragma once\n#include <vector>\nnamespace llvm { template <class T> using ArrayRef = std::vector<T>; }",
  "llvm/ADT/SmallVector.h":
    "#pragma once\n#include <vector>\nnamespace llvm { template <class T, int = 0> using SmallVector = std::vector<T>; }",
};

const known = new Map();

/** How the installation wants its custom ops built. */
export function buildFlags(python: string) {
  return ensure(known, python, () => runPythonJson(python, FLAGS));
}

export function tensorflowFlags(python: string) {
  const { compile, link, prefix } = buildFlags(python);
  // A conda build keeps the headers of Abseil and protobuf in its prefix.
  const headers = [`-I${prefix}/include`, "-idirafter", writeFixture(MISSING_HEADERS)];
  return { compile: ["-std=c++17", "-DNDEBUG", ...compile, ...headers], link: [...link, "-l:libtensorflow_cc.so.2"] };
}

/** Compiles one file of a folder into `library.so`, and gives that path. */
export function compile(python: string, folder: string, source: string): string {
  const { compile, link } = tensorflowFlags(python);
  const library = `${folder}/library.so`;
  execFileSync("g++", ["-shared", "-fPIC", "-w", ...compile, source, "-o", library, ...link], {
    cwd: folder,
    stdio: "pipe",
  });
  return library;
}
