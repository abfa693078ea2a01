// Marks models as Courant's, and keeps a language server running once one is open.
const vscode = require("vscode");
const { Client, LANGUAGE } = require("./client");
const { isModel } = require("./detect");

const LINES_READ = 100;
const MOST_RESTARTS = 3;

// A change of language opens the same document again, and must not be undone.
const decided = new WeakSet();
let client, log;

function isAssociated(document) {
  const patterns = Object.keys(
    vscode.workspace.getConfiguration("files", document).get("associations") ?? {},
  );
  const matches = (pattern) => vscode.languages.match({ pattern }, document) > 0;
  return patterns.some((pattern) => matches(pattern.includes("/") ? pattern : `**/${pattern}`));
}

// The ending is not claimed in package.json, as that would take sketches away from their own extension.
function detect(document) {
  if (document.languageId === LANGUAGE) decided.add(document);
  if (!document.uri.path.endsWith(".pde") || decided.has(document) || isAssociated(document)) return;
  const text = document.getText(new vscode.Range(0, 0, LINES_READ, 0));
  const isNewSketch = document.languageId !== "plaintext" && !text.trim();
  if (!isNewSketch && isModel(text.split(/\r?\n/)))
    vscode.languages.setTextDocumentLanguage(document, LANGUAGE);
}

async function complain(message) {
  if (await vscode.window.showErrorMessage(message, "Open the setting"))
    vscode.commands.executeCommand("workbench.action.openSettings", "courant.command");
}

function start(restarts = 0) {
  client?.dispose();
  const command = vscode.workspace.getConfiguration("courant").get("command");
  client = new Client(command || "courant", log, (reason, hadStarted) => {
    const message = `'${command} lsp' ${reason}.`;
    log.appendLine(message);
    if (hadStarted && restarts < MOST_RESTARTS) start(restarts + 1);
    else complain(hadStarted ? message : `${message} Put courant on PATH, or set courant.command.`);
  });
}

function opened(document) {
  detect(document);
  if (document.languageId === LANGUAGE && !client) start();
}

function activate(context) {
  log = vscode.window.createOutputChannel("Courant");
  context.subscriptions.push(
    log,
    { dispose: () => client?.dispose() },
    vscode.commands.registerCommand("courant.restart", () => start()),
    vscode.workspace.onDidOpenTextDocument(opened),
    vscode.workspace.onDidSaveTextDocument(detect),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (client && change.affectsConfiguration("courant.command")) start();
    }),
  );
  vscode.workspace.textDocuments.forEach(opened);
}

module.exports = { activate };
