// Finds the server's executable. An untrusted workspace has no say in it.
import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { settings } from "./settings";

export const EXE = process.platform === "win32" ? ".exe" : "";

/** The message says what the user should do. */
export class SetupError extends Error {}

export async function run(command: string, args: string[], signal?: AbortSignal): Promise<string> {
  const options = { cwd: homedir(), windowsHide: true, signal: signal ?? AbortSignal.timeout(60_000) };
  return (await promisify(execFile)(command, args, options)).stdout;
}

export function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

export function onPath(name: string): string[] {
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, name + EXE))
    .filter((file) => !isUntrusted(file) && isExecutable(file));
}

/** The one named by the setting, or else the one on PATH. */
export function findServer(): string | undefined {
  const setting = settings().path;
  if (typeof setting !== "string" || !setting.trim()) {
    return onPath("skill-lsp")[0];
  }
  const workspace = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  const expanded = setting
    .trim()
    .replace(/^"(.*)"$/, "$1")
    .replace(/^~(?=$|[/\\])|\$\{userHome\}/g, () => homedir())
    .replace(/\$\{workspaceFolder\}/g, () => workspace)
    .replace(/\$\{env:(\w+)\}/g, (_, name: string) => process.env[name] ?? "");
  const file = path.resolve(workspace, expanded);
  if (isUntrusted(file)) {
    return onPath("skill-lsp")[0];
  }
  const isBareName = path.basename(expanded) === expanded;
  const found = isBareName ? onPath(expanded)[0] : [file, file + EXE].find(isExecutable);
  if (!found) {
    throw new SetupError(
      `There is no executable ${isBareName ? `${expanded} on PATH` : `at ${file}`}. ` +
        "Correct the setting skill-lsp.path, or clear it to install the server that comes with the extension.",
    );
  }
  return found;
}

function isUntrusted(file: string): boolean {
  return !vscode.workspace.isTrusted && !!vscode.workspace.getWorkspaceFolder(vscode.Uri.file(file));
}
