// Joins VS Code's API to `courant lsp`. It speaks as much of the protocol as that server does.
const vscode = require("vscode");
const { Connection } = require("./connection");

const LANGUAGE = "courant";
const DOCUMENTS = ["file", "untitled"].map((scheme) => ({ language: LANGUAGE, scheme }));
const SNIPPET_FORMAT = 2;

// Positions are left in the protocol's default, UTF-16, which is also VS Code's.
const CAPABILITIES = {
  textDocument: {
    synchronization: { didSave: true },
    publishDiagnostics: { relatedInformation: true },
    hover: { contentFormat: ["markdown"] },
    completion: { completionItem: { documentationFormat: ["markdown"], snippetSupport: true } },
  },
};

// ---- From the protocol to VS Code, whose enumerations start at 0 and not at 1 ----

const toRange = ({ start, end }) => new vscode.Range(start.line, start.character, end.line, end.character);
const toLocation = ({ uri, range }) => new vscode.Location(vscode.Uri.parse(uri), toRange(range));
const toText = (text) =>
  text?.kind === "markdown" ? new vscode.MarkdownString(text.value) : (text?.value ?? text);
const toEdit = ({ range, newText }) => new vscode.TextEdit(toRange(range), newText);
const toHover = ({ contents, range }) => new vscode.Hover(toText(contents), range && toRange(range));

function toDiagnostic({ range, message, severity = 1, source, relatedInformation = [] }) {
  return Object.assign(new vscode.Diagnostic(toRange(range), message, severity - 1), {
    source,
    relatedInformation: relatedInformation.map(
      (note) => new vscode.DiagnosticRelatedInformation(toLocation(note.location), note.message),
    ),
  });
}

function toCompletion(item) {
  const text = item.textEdit?.newText ?? item.insertText ?? item.label;
  return Object.assign(new vscode.CompletionItem(item.label, item.kind && item.kind - 1), {
    detail: item.detail,
    documentation: toText(item.documentation),
    sortText: item.sortText,
    insertText: item.insertTextFormat === SNIPPET_FORMAT ? new vscode.SnippetString(text) : text,
    range: item.textEdit && toRange(item.textEdit.range),
  });
}

const toCompletions = (list) =>
  new vscode.CompletionList((list.items ?? list).map(toCompletion), list.isIncomplete);

// ---- The client ----

const named = (document, more) => ({ textDocument: { uri: document.uri.toString(), ...more } });
const at = (document, { line, character }) => ({ ...named(document), position: { line, character } });

class Client {
  #connection;
  #diagnostics = vscode.languages.createDiagnosticCollection(LANGUAGE);
  #disposables = [this.#diagnostics];
  #hasStarted = false;

  // ended(reason, hadStarted) is called if the server goes away of itself.
  constructor(command, log, ended) {
    this.#connection = new Connection(command, ["lsp"], {
      notified: (method, params) => this.#notified(method, params),
      logged: (text) => log.append(text),
      ended: (reason) => {
        this.dispose();
        ended(reason, this.#hasStarted);
      },
    });
    this.#initialize().catch((error) => log.appendLine(error.message));
  }

  dispose() {
    this.#connection.close();
    for (const disposable of this.#disposables.splice(0)) disposable.dispose();
  }

  async #initialize() {
    const params = { processId: process.pid, rootUri: null, capabilities: CAPABILITIES };
    const answer = await this.#connection.request("initialize", params);
    if (!answer) return;
    this.#hasStarted = true;
    this.#connection.notify("initialized", {});
    this.#followDocuments();
    this.#provide(answer.capabilities);
  }

  #notified(method, params) {
    if (method === "textDocument/publishDiagnostics")
      this.#diagnostics.set(vscode.Uri.parse(params.uri), params.diagnostics.map(toDiagnostic));
    else if (method === "window/showMessage") vscode.window.showWarningMessage(params.message);
  }

  #tell(event, document, params) {
    if (vscode.languages.match(DOCUMENTS, document))
      this.#connection.notify(`textDocument/${event}`, params());
  }

  // Models are small, so each change is sent as the whole text.
  #followDocuments() {
    const { workspace } = vscode;
    const open = (document) =>
      this.#tell("didOpen", document, () =>
        named(document, { languageId: LANGUAGE, version: document.version, text: document.getText() }),
      );
    const change = ({ document, contentChanges }) =>
      contentChanges.length > 0 &&
      this.#tell("didChange", document, () => ({
        ...named(document, { version: document.version }),
        contentChanges: [{ text: document.getText() }],
      }));
    this.#disposables.push(
      workspace.onDidOpenTextDocument(open),
      workspace.onDidChangeTextDocument(change),
      workspace.onDidSaveTextDocument((document) => this.#tell("didSave", document, () => named(document))),
      workspace.onDidCloseTextDocument((document) => this.#tell("didClose", document, () => named(document))),
    );
    workspace.textDocuments.forEach(open);
  }

  async #ask(question, params, convert) {
    const answer = await this.#connection.request(`textDocument/${question}`, params);
    return answer && convert(answer);
  }

  #provide({ completionProvider }) {
    const { languages } = vscode;
    const asking = (question, convert) => (document, position) =>
      this.#ask(question, at(document, position), convert);
    this.#disposables.push(
      languages.registerHoverProvider(DOCUMENTS, { provideHover: asking("hover", toHover) }),
      languages.registerDefinitionProvider(DOCUMENTS, {
        provideDefinition: asking("definition", (found) => [found].flat().map(toLocation)),
      }),
      languages.registerCompletionItemProvider(
        DOCUMENTS,
        { provideCompletionItems: asking("completion", toCompletions) },
        ...(completionProvider?.triggerCharacters ?? []),
      ),
      languages.registerDocumentFormattingEditProvider(DOCUMENTS, {
        provideDocumentFormattingEdits: (document, options) =>
          this.#ask("formatting", { ...named(document), options }, (edits) => edits.map(toEdit)),
      }),
    );
  }
}

module.exports = { Client, LANGUAGE };
