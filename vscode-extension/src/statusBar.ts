import * as vscode from "vscode";
import type { Status } from "./messages";
import type { Server } from "./server";

/** Shows the active file's estimate, and nothing where there is none. */
export function showStatusBar(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("estimate", vscode.StatusBarAlignment.Right, 200);
  item.name = "Skill estimate";
  const statuses = new Map<string, Status>();

  function update(): void {
    const uri = vscode.window.activeTextEditor?.document.uri;
    const status = uri && statuses.get(uri.toString());
    if (!status?.label) {
      item.hide();
      return;
    }
    item.text = `$(${status.held ? "history" : "graph"}) ${status.label}`;
    item.tooltip = `${status.detail} Click to see why.`;
    item.command = { title: "Explain the estimate", command: "skillLsp.explain", arguments: [uri] };
    item.show();
  }

  return vscode.Disposable.from(
    item,
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.workspace.onDidCloseTextDocument((document) => {
      statuses.delete(document.uri.toString());
      update();
    }),
    server.onStatus((status) => {
      statuses.set(status.uri, status);
      update();
    }),
    server.onStop(() => {
      statuses.clear();
      update();
    }),
  );
}
