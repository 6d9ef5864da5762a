import { chromium } from "playwright-core";

const OFFLINE = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];

export function launchChromium(executablePath: string, args: string[] = []) {
  return chromium.launch({ executablePath, args: ["--disable-gpu", ...OFFLINE, ...args] });
}
