// Joins VS Code's API to `courant lsp`. It speaks as much of the protocol as that server does.
const vscode = require("vscode");
const { Connection } = require("./connection");
const {
  toCompletions,
  toDiagnostic,
  toEdit,
  toHover,
  toLocation,
  toSignatures,
  toSymbol,
} = require("./convert");

const LANGUAGE = "courant";
const DOCUMENTS = ["file", "untitled"].map((scheme) => ({ language: LANGUAGE, scheme }));

// Positions are left in the protocol's default, UTF-16, which is also VS Code's.
const CAPABILITIES = {
  textDocument: {
    synchronization: { didSave: true },
    publishDiagnostics: { relatedInformation: true },
    hover: { contentFormat: ["markdown"] },
    completion: { completionItem: { documentationFormat: ["markdown"] } },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
    signatureHelp: { signatureInformation: { parameterInformation: { labelOffsetSupport: true } } },
  },
};

const named = (document, more) => ({ textDocument: { uri: document.uri.toString(), ...more } });
const at = (document, { line, character }) => ({ ...named(document), position: { line, character } });
const each = (convert) => (found) => [found].flat().map(convert);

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
    this.#followFiles();
    this.#provide(answer.capabilities);
  }

  #notified(method, params) {
    if (method === "textDocument/publishDiagnostics")
      this.#diagnostics.set(vscode.Uri.parse(params.uri), params.diagnostics.map(toDiagnostic));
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

  // A file that a model imports may change without being open.
  #followFiles() {
    const watcher = vscode.workspace.createFileSystemWatcher("**/*.pde");
    const report = (uri, type) =>
      this.#connection.notify("workspace/didChangeWatchedFiles", {
        changes: [{ uri: uri.toString(), type }],
      });
    this.#disposables.push(
      watcher,
      watcher.onDidCreate((uri) => report(uri, 1)),
      watcher.onDidChange((uri) => report(uri, 2)),
      watcher.onDidDelete((uri) => report(uri, 3)),
    );
  }

  async #ask(question, params, cancellation, convert) {
    const answer = await this.#connection.request(`textDocument/${question}`, params, cancellation);
    return answer && convert(answer);
  }

  #provide({ completionProvider, signatureHelpProvider }) {
    const { languages } = vscode;
    const asking = (question, convert) => (document, position, cancellation) =>
      this.#ask(question, at(document, position), cancellation, convert);
    this.#disposables.push(
      languages.registerHoverProvider(DOCUMENTS, { provideHover: asking("hover", toHover) }),
      languages.registerDefinitionProvider(DOCUMENTS, {
        provideDefinition: asking("definition", each(toLocation)),
      }),
      languages.registerCompletionItemProvider(
        DOCUMENTS,
        { provideCompletionItems: asking("completion", toCompletions) },
        ...completionProvider.triggerCharacters,
      ),
      languages.registerSignatureHelpProvider(
        DOCUMENTS,
        { provideSignatureHelp: asking("signatureHelp", toSignatures) },
        ...signatureHelpProvider.triggerCharacters,
      ),
      languages.registerReferenceProvider(DOCUMENTS, {
        provideReferences: (document, position, context, cancellation) =>
          this.#ask("references", { ...at(document, position), context }, cancellation, each(toLocation)),
      }),
      languages.registerDocumentSymbolProvider(DOCUMENTS, {
        provideDocumentSymbols: (document, cancellation) =>
          this.#ask("documentSymbol", named(document), cancellation, each(toSymbol)),
      }),
      languages.registerDocumentFormattingEditProvider(DOCUMENTS, {
        provideDocumentFormattingEdits: (document, options, cancellation) =>
          this.#ask("formatting", { ...named(document), options }, cancellation, each(toEdit)),
      }),
    );
  }
}

module.exports = { Client, LANGUAGE };
