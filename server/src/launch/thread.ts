import { packagedFile } from "../workspace/paths";
import { runBundle } from "./code-cache";

runBundle(packagedFile("dist/read-thread.js"));
