import type { FrameworkPlugin } from "../plugin";

export const onnx: FrameworkPlugin = { id: "onnx", title: "ONNX", family: "torch", codes: {}, topics: [], judges: [] };
