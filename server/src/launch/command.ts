#!/usr/bin/env node
import { packagedFile } from "../workspace/paths";
import { runBundle } from "./code-cache";

runBundle(packagedFile("dist/main.js"));
