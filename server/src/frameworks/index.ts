import { onnx } from "./onnx";
import type { FrameworkPlugin } from "./plugin";
import { selective } from "./selective";
import { tensorflow } from "./tensorflow";
import { torch } from "./torch";
import { xla } from "./xla";

/** A framework comes after the one that it builds on. */
const PLUGINS = [torch, onnx, tensorflow, xla, selective];

/** The union of the codes of all their rules. */
export type FrameworkCode = (typeof PLUGINS)[number]["ruleSets"][number]["rules"][number]["code"];

export const FRAMEWORKS: readonly FrameworkPlugin<FrameworkCode>[] = PLUGINS;
