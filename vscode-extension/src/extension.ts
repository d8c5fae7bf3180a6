import * as vscode from "vscode";
import { Explainer } from "./explainer";
import { Panel } from "./panel";
import { Server, showProblem } from "./server";
import { showStatusBar } from "./statusBar";
import { runTask } from "./tasks";

let stopServer: (() => Promise<void>) | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("skill-lsp", { log: true });
  const server = new Server(context, log);
  const explainer = new Explainer(context.extensionUri, server);
  const results = new Panel(context.extensionUri);
  stopServer = () => server.stop();

  /** Commands act on their argument, or else on the active file. */
  async function prepare(given: unknown, fallback?: vscode.Uri) {
    const active = vscode.window.activeTextEditor?.document.uri;
    const uri = given instanceof vscode.Uri ? given : (active ?? fallback);
    if (!uri) {
      void showProblem("Open a solution first.");
      return undefined;
    }
    if (!(await server.running())) {
      await server.restart(); // If it cannot start, this says why.
    }
    const client = await server.running();
    return client && { client, uri };
  }

  const commands: Record<string, (argument?: unknown) => unknown> = {
    async explain(argument) {
      const ready = await prepare(argument);
      if (ready) {
        await explainer.explain(ready.uri);
      }
    },
    async forecast(argument) {
      const ready = await prepare(argument);
      if (ready) {
        await runTask(ready.client, "skill-lsp.forecast", "Forecast on samples", ready.uri, results);
      }
    },
    async profile(argument) {
      const ready = await prepare(argument, vscode.workspace.workspaceFolders?.[0]?.uri);
      if (ready) {
        await runTask(ready.client, "skill-lsp.profile", "Profile this folder", ready.uri, results);
      }
    },
    restart: () => server.restart(),
    showLog: () => {
      log.show();
    },
  };

  context.subscriptions.push(
    log,
    explainer,
    results,
    showStatusBar(server),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration((event) => server.settingsChanged(event)),
    ...Object.entries(commands).map(([name, action]) =>
      vscode.commands.registerCommand(`skillLsp.${name}`, action),
    ),
  );
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await stopServer?.();
}
