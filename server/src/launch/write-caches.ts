// The build's last step.
import { tuneForTwoThreads } from "../workspace/engine-tuning";
import { packagedFile } from "../workspace/paths";
import { writeCache } from "./code-cache";

writeCache(packagedFile("dist/main.js"));
tuneForTwoThreads();
writeCache(packagedFile("dist/read-thread.js"));
