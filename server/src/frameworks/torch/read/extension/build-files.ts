// Finds the name that a build file gives an extension, where it is written out. Nothing is evaluated.
import { posix } from "node:path";
import type { FileAccess } from "../../../../core/files";

const CMAKE_COMMAND = /^[ \t]*(\w+)\s*\(\s*([^\s()]+)([^()]*)\)/gm;
const CMAKE_DEFINITION = /\bTORCH_EXTENSION_NAME=(\w+)(?=[\s"]|$)/;
const LISTS_SOURCES = /add_library$|add_module$|^target_sources$/i;
/** Only these set the macro. Each is followed by the text up to the next. */
const EXTENSION_CALL = /\b(?:Cpp|CUDA|Sycl)Extension\(\s*(?:name\s*=\s*)?(?:f?["']((?:[\w{}]+\.)*\w+)["']\s*,)?/g;

/** The name for a source file, by the `CMakeLists.txt` or `setup.py` in a folder above it. */
export function nameInBuildFiles(file: string, folder: string, files: FileAccess): string | undefined {
  const relative = posix.relative(folder, file);
  const textOf = (name: string) =>
    (files.exists(`${folder}/${name}`) ? (files.text(`${folder}/${name}`) ?? "") : "").replace(/#.*/g, "");
  return nameInCMake(textOf("CMakeLists.txt"), relative) ?? nameInSetup(textOf("setup.py"), relative);
}

function nameInCMake(text: string, source: string): string | undefined {
  const commands = [...text.matchAll(CMAKE_COMMAND)].map(([, command = "", target, rest = ""]) => ({
    command,
    target,
    rest,
  }));
  const isSource = (word: string) => word.replace(/^\$\{CMAKE_CURRENT_(?:SOURCE|LIST)_DIR\}\/|^\.\//, "") === source;
  const targets = commands.filter(
    ({ command, rest }) => LISTS_SOURCES.test(command) && rest.split(/[\s"]+/).some(isSource),
  );
  return onlyOne(
    commands
      .filter(
        ({ command, target }) => /^target_compile_/i.test(command) && targets.some((each) => each.target === target),
      )
      .map(({ rest }) => CMAKE_DEFINITION.exec(rest)?.[1])
      .filter((name) => name !== undefined),
  );
}

/** `torch.utils.cpp_extension` defines the macro as the last part of the extension's name. */
function nameInSetup(text: string, source: string): string | undefined {
  const calls = [...text.matchAll(EXTENSION_CALL)].map(({ 1: name, index }, at, all) => ({
    name: name?.split(".").at(-1),
    listsSource: new RegExp(`["'](\\./)?${source.replace(/\W/g, "\\$&")}["']`).test(
      text.slice(index, all[at + 1]?.index),
    ),
  }));
  const listing = calls.filter(({ listsSource }) => listsSource);
  return onlyOne((listing.length > 0 ? listing : calls).map(({ name }) => name));
}

function onlyOne(names: readonly (string | undefined)[]): string | undefined {
  return new Set(names).size === 1 ? names[0] : undefined;
}
