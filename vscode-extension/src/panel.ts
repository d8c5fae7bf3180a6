// A webview beside the editor. Its page holds no data: that arrives as messages, and is set as text.
import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { FromPanel, Range, ToPanel } from "./messages";

export class Panel implements vscode.Disposable {
  private view: vscode.WebviewPanel | undefined;
  private content: ToPanel | undefined;

  constructor(private readonly extension: vscode.Uri) {}

  get isOpen(): boolean {
    return this.view !== undefined;
  }

  open(title: string): void {
    this.view ??= this.create(title);
    this.view.title = title;
    this.view.reveal(this.view.viewColumn, true);
  }

  show(content: ToPanel): void {
    this.content = content;
    void this.view?.webview.postMessage(content);
  }

  dispose(): void {
    this.view?.dispose();
  }

  private create(title: string): vscode.WebviewPanel {
    const local = (name: string) => vscode.Uri.joinPath(this.extension, name);
    const view = vscode.window.createWebviewPanel(
      "skillLsp.panel",
      title,
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, localResourceRoots: [local("dist"), local("media")] },
    );
    const { webview } = view;
    const address = (name: string) => webview.asWebviewUri(local(name)).toString();
    const nonce = randomUUID();
    const policy =
      `default-src 'none'; base-uri 'none'; form-action 'none'; ` +
      `style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'`;
    webview.html = `<!DOCTYPE html>
      <html lang="en">
        <head>
          <meta charset="utf-8">
          <meta http-equiv="Content-Security-Policy" content="${policy}">
          <link rel="stylesheet" nonce="${nonce}" href="${address("media/panel.css")}">
        </head>
        <body><script nonce="${nonce}" src="${address("dist/webview.js")}"></script></body>
      </html>`;
    webview.onDidReceiveMessage((message: FromPanel) => {
      if (message !== "ready") {
        void jump(vscode.Uri.parse(message.uri), message.range);
      } else if (this.content) {
        this.show(this.content);
      }
    });
    view.onDidDispose(() => (this.view = this.content = undefined));
    return view;
  }
}

export function visibleEditor(uri: vscode.Uri): vscode.TextEditor | undefined {
  return vscode.window.visibleTextEditors.find((each) => each.document.uri.toString() === uri.toString());
}

export async function jump(uri: vscode.Uri, { start, end }: Range): Promise<void> {
  await vscode.window.showTextDocument(uri, {
    viewColumn: visibleEditor(uri)?.viewColumn ?? vscode.ViewColumn.One,
    selection: new vscode.Range(start.line, start.character, end.line, end.character),
  });
}
