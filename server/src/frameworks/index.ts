import { onnx } from "./onnx";
import type { FrameworkPlugin } from "./plugin";
import { selective } from "./selective";
import { tensorflow } from "./tensorflow";
import { torch } from "./torch";
import { xla } from "./xla";

/** A framework comes after the one that it builds on. */
export const FRAMEWORKS: readonly FrameworkPlugin[] = [torch, onnx, tensorflow, xla, selective];
