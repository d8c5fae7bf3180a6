// Installs the bundled wheel into an environment of the extension's own.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { EXE, isExecutable, onPath, run, SetupError } from "./locate";

const OLDEST_MINOR = 11;
const PYTHONS = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];

export class PrivateServer {
  private readonly wheel: string;
  private readonly folder: string;
  private readonly stamp: string;

  constructor(
    context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const bundle = context.asAbsolutePath("dist/server");
    this.wheel = path.join(bundle, existsSync(bundle) ? (readdirSync(bundle)[0] ?? "") : "");
    this.folder = path.join(context.globalStorageUri.fsPath, "environment");
    this.stamp = path.join(this.folder, "wheel.sha256");
  }

  /** Undefined unless the wheel of this very extension was installed to the end. */
  find(): string | undefined {
    const server = this.program("skill-lsp");
    const isCurrent = existsSync(this.stamp) && readFileSync(this.stamp, "utf8") === this.digest();
    return isCurrent && isExecutable(server) ? server : undefined;
  }

  /** False if the user cancelled. */
  async install(): Promise<boolean> {
    const python = await this.findPython();
    const location = vscode.ProgressLocation.Notification;
    const options = { location, title: "Installing skill-lsp", cancellable: true };
    return vscode.window.withProgress(options, async (_, token) => {
      const stop = new AbortController();
      token.onCancellationRequested(() => {
        stop.abort();
      });
      try {
        rmSync(this.folder, { recursive: true, force: true });
        await run(python, ["-I", "-m", "venv", this.folder], stop.signal);
        const install = ["-I", "-m", "pip", "install", "--no-input", this.wheel];
        this.log.info(await run(this.program("python"), install, stop.signal));
        writeFileSync(this.stamp, this.digest());
        return true;
      } catch (error) {
        if (token.isCancellationRequested) {
          return false;
        }
        this.log.error(String(error), (error as { stdout?: string }).stdout ?? "");
        throw new SetupError(
          `Installing with ${python} failed; see the log. It needs access to PyPI and Python's ` +
            "venv module (on Debian and Ubuntu, the package python3-venv).",
        );
      }
    });
  }

  private program(name: string): string {
    return path.join(this.folder, process.platform === "win32" ? "Scripts" : "bin", name + EXE);
  }

  private digest(): string {
    return createHash("sha256").update(readFileSync(this.wheel)).digest("hex");
  }

  private async findPython(): Promise<string> {
    let found = "";
    for (const python of PYTHONS.flatMap(onPath)) {
      const version = /^Python 3\.(\d+)/.exec(await run(python, ["--version"]).catch(() => ""));
      if (version && Number(version[1]) >= OLDEST_MINOR) {
        return python;
      }
      found ||= version ? `, and found only ${version[0]}` : "";
    }
    throw new SetupError(
      `skill-lsp needs Python 3.${OLDEST_MINOR} or later on PATH${found}. ` +
        "Install a newer Python and reopen VS Code.",
    );
  }
}
