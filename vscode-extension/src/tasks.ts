// The server's long commands, with a progress notification that can cancel them.
import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import type { CommandResult } from "./messages";
import { jump, type Panel } from "./panel";
import { showProblem } from "./server";

export async function runTask(
  client: lsp.LanguageClient,
  command: string,
  title: string,
  uri: vscode.Uri,
  panel: Panel,
): Promise<void> {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  const result = await vscode.window.withProgress(options, async (progress, cancellation) => {
    const token = randomUUID();
    let shown = 0;
    const reports = client.onProgress(lsp.WorkDoneProgress.type, token, (value) => {
      if (value.kind === "report") {
        progress.report({ message: value.message, increment: (value.percentage ?? shown) - shown });
        shown = value.percentage ?? shown;
      }
    });
    cancellation.onCancellationRequested(() =>
      client.sendNotification(lsp.WorkDoneProgressCancelNotification.type, { token }),
    );
    try {
      const params = { command, arguments: [uri.toString()], workDoneToken: token };
      return (await client.sendRequest(lsp.ExecuteCommandRequest.type, params)) as CommandResult;
    } finally {
      reports.dispose();
    }
  });

  if (result.report) {
    panel.open(result.report.title);
    panel.show({ report: result.report });
  } else if (result.reason) {
    void explainFailure(result.reason, uri, result.line ?? undefined);
  }
}

async function explainFailure(reason: string, uri: vscode.Uri, line?: number): Promise<void> {
  if (line === undefined) {
    await showProblem(reason);
  } else if (await showProblem(reason, `Go to line ${line + 1}`)) {
    await jump(uri, { start: { line, character: 0 }, end: { line, character: 0 } });
  }
}
