import * as vscode from "vscode";

export const SECTION = "skill-lsp";

/**
 * The settings in force. The manifest restricts those that matter by their dotted names only, and a
 * workspace can also write the whole section as one object, so they are guarded here too.
 */
export function settings(): Record<string, unknown> {
  const section = vscode.workspace.getConfiguration(SECTION);
  const values = { ...vscode.workspace.getConfiguration().get<Record<string, unknown>>(SECTION) };
  for (const key of ["allowUnsandboxed", ...(vscode.workspace.isTrusted ? [] : ["path", "modelPath"])]) {
    const found = section.inspect(key);
    values[key] = found?.globalValue ?? found?.defaultValue;
  }
  return values;
}
