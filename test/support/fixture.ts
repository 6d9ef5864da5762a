// A fixture is a small workspace, written as one string or as contents by file name. `openFixture` keeps it in memory.
// `openFixtureOnDisk` and `writeFixture` are for tests that need links, pipes, a second thread or another program.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { openWorkspace } from "../../server/src/workspace/open";
import { disk } from "../../server/src/workspace/files/disk";
import { canonicalPath, isWithin } from "../../server/src/workspace/files/paths";
import { offeredFixes } from "../../server/src/workspace/queries/edits/fixes";
import { MemoryFileSystem } from "./memory-file-system";

const MARKER = /^\s*(?:\/\/|#)\s*(\^+) (error|warning|info|hint) (\S+)\s*$/;
const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), "oplens-")));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

const MEMORY_ROOT = canonicalPath("/in-memory");
const memory = new MemoryFileSystem();
let foldersInMemory = 0;

/** The helpers below take a folder of either kind, and tell them apart by its path. */
function fileSystemOf(file) {
  return isWithin(file, MEMORY_ROOT) ? memory : disk;
}

/** A new, empty folder in memory. */
export function memoryFolder() {
  const folder = `${MEMORY_ROOT}/w${++foldersInMemory}`;
  memory.makeFolder(folder);
  return folder;
}

/** A new, empty folder on the disk, that goes when the tests end. */
export function scratchFolder() {
  return canonicalPath(mkdtempSync(path.join(scratch, "w")));
}

export function writeFiles(root, files: Record<string, string | Buffer>) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(root, name);
    if (fileSystemOf(root) === memory) {
      memory.set(file, content);
    } else {
      mkdirSync(path.dirname(file), { recursive: true });
      writeFileSync(file, content);
    }
  }
}

/** Removes a file or folder, if it is there. */
export function removeFile(file) {
  if (fileSystemOf(file) === memory) memory.remove(file);
  else rmSync(file, { recursive: true, force: true });
}

/**
 * Several files in one string, each after a line `//- NAME`. A line `//^^^ SEVERITY CODE` (or `#^^^ …`) expects a
 * finding on the line above that overlaps the carets; it is not part of the file. `$0` marks a cursor.
 */
export function parseFixture(fixture: string) {
  const lines = fixture.split("\n");
  const indent = /^ */.exec(lines.find((line) => line.includes("//- ")) ?? "")![0].length;
  const files: Record<string, string> = {};
  const markers = [];
  let name, cursor;
  let lastLine = 0;
  for (const line of lines.map((each) => each.replace(new RegExp(`^ {0,${indent}}`), ""))) {
    const marker = MARKER.exec(line);
    if (line.startsWith("//- ")) {
      files[(name = line.slice(4).trim())] = "";
    } else if (marker) {
      // Carets cannot reach under the comment's own first characters, so those count as marked.
      const start = lastLine + line.search(/\S/);
      const end = lastLine + line.lastIndexOf("^") + 1;
      markers.push({ name, start, end, line: files[name].split("\n").length - 1, label: `${marker[2]} ${marker[3]}` });
    } else if (name) {
      lastLine = files[name].length;
      if (line.includes("$0")) cursor = { name, offset: lastLine + line.indexOf("$0") };
      files[name] += `${line.replace("$0", "")}\n`;
    }
  }
  for (const each of Object.keys(files)) files[each] = files[each].replace(/\n+$/, "\n");
  return { files, markers, cursor };
}

/** Writes a string as for `parseFixture`, or contents by file name, to a new folder on the disk. Gives that folder. */
export function writeFixture(fixture) {
  const root = scratchFolder();
  writeFiles(root, typeof fixture === "string" ? parseFixture(fixture).files : fixture);
  return root;
}

/** Reads a folder. Fails on any internal error and, unless `options.mayHaveProblems`, on a wrong setting. */
export async function openFolder(root, options = {}, unsaved = new Map()) {
  const workspace = openWorkspace({
    fileSystem: fileSystemOf(root),
    root,
    paths: ["."],
    log: (message) => assert.fail(message),
    ...options,
  });
  if (!options.mayHaveProblems) assert.deepEqual(workspace.problems, []);
  for (const [file, text] of unsaved) workspace.setText(file, text);
  await workspace.refresh();
  return workspace;
}

/** `fixture` is a string as for `parseFixture`, or contents by file name. `options` are `WorkspaceOptions`. */
export function openFixture(fixture, options = {}) {
  // A recorded snapshot lies on the disk, and a workspace has only one file system.
  const needsDisk = path.isAbsolute(options.catalog ?? "");
  return openFixtureIn(needsDisk ? scratchFolder() : memoryFolder(), fixture, options);
}

export function openFixtureOnDisk(fixture, options = {}) {
  return openFixtureIn(scratchFolder(), fixture, options);
}

async function openFixtureIn(root, fixture, options) {
  const { files, markers, cursor } =
    typeof fixture === "string" ? parseFixture(fixture) : { files: fixture, markers: [], cursor: undefined };
  writeFiles(root, files);
  const workspace = await openFolder(root, options);
  const file = (name) => `${root}/${name}`;
  return {
    root,
    files,
    markers,
    workspace,
    registry: workspace.registry,
    file,
    cursor: cursor && { file: file(cursor.name), text: files[cursor.name], offset: cursor.offset },
    textAt: (span) => workspace.registry.text(span.file).slice(span.start, span.end),
  };
}

/** Fails on a finding with no marker and on a marker with no finding. Gives the findings. */
export async function checkFindings(fixture, options = {}) {
  const { workspace, markers, root, files } = await openFixture(fixture, options);
  const findings = workspace.findings();
  const unmet = new Set(markers);
  const unexpected = findings.flatMap(({ span, severity, code, message }) => {
    const name = path.posix.relative(root, span.file);
    const line = (files[name] ?? "").toString().slice(0, span.start).split("\n").length;
    const fits = (marker) => marker.name === name && marker.line === line && marker.label === `${severity} ${code}`;
    const marker = [...unmet].find((each) => fits(each) && span.start < each.end && each.start <= span.end);
    return unmet.delete(marker) ? [] : [`${name}:${line} ${severity} ${code}: ${message}`];
  });
  const missing = [...unmet].map(({ name, line, label }) => `${name}:${line} ${label}`);
  assert.deepEqual({ unexpected, missing }, { unexpected: [], missing: [] });
  return findings;
}

/** Saves edits, tells the workspace, and gives the new text of each file by its path below `root`. */
export async function applyEdits(workspace, root, edits) {
  const changed: Record<string, string> = {};
  for (const file of new Set<string>(edits.map((edit) => edit.span.file))) {
    let text = workspace.registry.text(file) ?? "";
    const own = edits.filter((edit) => edit.span.file === file).sort((a, b) => a.span.start - b.span.start);
    for (const { span, text: inserted } of own.reverse())
      text = text.slice(0, span.start) + inserted + text.slice(span.end);
    changed[path.posix.relative(root, file)] = text;
    workspace.changedOnDisk(file);
  }
  writeFiles(root, changed);
  await workspace.refresh();
  return changed;
}

/** Applies the first fix of a finding with this code whose title matches, and gives the files that it changed. */
export async function applyFix(fixture, code, title = /./, options = {}) {
  const { workspace, root } = await openFixture(fixture, options);
  const before = workspace.findings();
  const fixes = before
    .filter((finding) => finding.code === code)
    .flatMap((finding) => offeredFixes(workspace, finding));
  const fix = fixes.find((each) => each.edits.length > 0 && each.title.match(title));
  assert.ok(fix, `no fix ${title} for ${code} among: ${fixes.map((each) => each.title).join("; ")}`);
  const changed = await applyEdits(workspace, root, fix.edits);
  const reopened = "oplens.json" in changed ? await openFolder(root, options) : workspace;
  assertMended(before, reopened.findings(), code, fix.title);
  return changed;
}

/** One finding of this code has gone, and no error has come. */
export function assertMended(before, after, code, title) {
  const count = (findings, test) => findings.filter(test).length;
  const severity = before.find((finding) => finding.code === code).severity;
  const isSame = (finding) => finding.code === code && finding.severity === severity;
  assert.ok(count(after, isSame) < count(before, isSame), `"${title}" leaves ${code}`);
  for (const finding of after.filter((each) => each.severity === "error")) {
    const isSuchError = (each) => each.code === finding.code && each.severity === "error";
    assert.ok(
      count(after, isSuchError) <= count(before, isSuchError),
      `"${title}" brings ${finding.code}: ${finding.message}`,
    );
  }
}

export function lineOf(span) {
  return fileSystemOf(span.file).read(span.file).toString().slice(0, span.start).split("\n").length;
}
