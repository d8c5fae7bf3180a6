// Builds the server's wheel into dist/, for users who have no skill-lsp of their own.
import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { env, platform } from "node:process";

const python = env.PYTHON ?? (platform === "win32" ? "python" : "python3");
rmSync("dist/server", { recursive: true, force: true });
execFileSync(python, ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir=dist/server", ".."], {
  stdio: "inherit",
});
copyFileSync("../LICENSE", "LICENSE");
