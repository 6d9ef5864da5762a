#!/usr/bin/env node
// The `oplens` executable. It stands apart from `main.ts` because Node caches only what is loaded after this call.
import nodeModule from "node:module";

// Node 22.8 and later keep compiled code between runs.
(nodeModule as { enableCompileCache?: () => void }).enableCompileCache?.();
void import("./main");
