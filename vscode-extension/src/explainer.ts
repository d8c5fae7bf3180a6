// Keeps the edges panel on the function at the cursor.
import * as vscode from "vscode";
import type { Explanation } from "./messages";
import { Panel, visibleEditor } from "./panel";
import { LANGUAGES, type Server } from "./server";

const PAUSE_MS = 120;

export class Explainer implements vscode.Disposable {
  private readonly panel: Panel;
  private readonly listeners: vscode.Disposable;
  private uri: vscode.Uri | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    extension: vscode.Uri,
    private readonly server: Server,
  ) {
    this.panel = new Panel(extension);
    const follow = (editor: vscode.TextEditor | undefined) => {
      if (editor && LANGUAGES.includes(editor.document.languageId)) {
        this.uri = editor.document.uri;
        this.updateSoon();
      }
    };
    this.listeners = vscode.Disposable.from(
      vscode.window.onDidChangeActiveTextEditor(follow),
      vscode.window.onDidChangeTextEditorSelection((event) => {
        follow(event.textEditor);
      }),
      server.onStatus(() => {
        this.updateSoon();
      }),
    );
  }

  async explain(uri: vscode.Uri): Promise<void> {
    this.uri = uri;
    this.panel.open("Behind the estimate");
    await this.update();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.listeners.dispose();
    this.panel.dispose();
  }

  private updateSoon(): void {
    clearTimeout(this.timer);
    if (this.panel.isOpen) {
      // A failure here means that the server has stopped, which has its own message.
      this.timer = setTimeout(() => void this.update().catch(() => undefined), PAUSE_MS);
    }
  }

  private async update(): Promise<void> {
    const uri = this.uri;
    const client = await this.server.running();
    if (!uri || !client) {
      return;
    }
    const cursor = visibleEditor(uri)?.selection.start;
    const explanation = await client.sendRequest<Explanation | null>("skill-lsp/edges", {
      textDocument: { uri: uri.toString() },
      position: cursor && client.code2ProtocolConverter.asPosition(cursor),
    });
    if (explanation && uri === this.uri) {
      this.panel.show({ explanation });
    }
  }
}
