// From the protocol's values to VS Code's, whose enumerations start at 0 and not at 1.
const vscode = require("vscode");

const toRange = ({ start, end }) => new vscode.Range(start.line, start.character, end.line, end.character);
const toLocation = ({ uri, range }) => new vscode.Location(vscode.Uri.parse(uri), toRange(range));
const toEdit = ({ range, newText }) => new vscode.TextEdit(toRange(range), newText);
const toHover = ({ contents, range }) => new vscode.Hover(toText(contents), range && toRange(range));
const toSymbol = ({ name, kind, range, selectionRange }) =>
  new vscode.DocumentSymbol(name, "", kind - 1, toRange(range), toRange(selectionRange));

function toText(text) {
  return text?.kind === "markdown" ? new vscode.MarkdownString(text.value) : (text?.value ?? text);
}

function toDiagnostic({ range, message, severity = 1, source, relatedInformation = [] }) {
  return Object.assign(new vscode.Diagnostic(toRange(range), message, severity - 1), {
    source,
    relatedInformation: relatedInformation.map(
      (note) => new vscode.DiagnosticRelatedInformation(toLocation(note.location), note.message),
    ),
  });
}

function toCompletion({ label, kind, detail, documentation, sortText, insertText, textEdit }) {
  return Object.assign(new vscode.CompletionItem(label, kind && kind - 1), {
    detail,
    documentation: toText(documentation),
    sortText,
    insertText: textEdit?.newText ?? insertText,
    range: textEdit && toRange(textEdit.range),
  });
}

function toCompletions(list) {
  return new vscode.CompletionList((list.items ?? list).map(toCompletion), list.isIncomplete);
}

function toSignature({ label, documentation, parameters = [] }) {
  return Object.assign(new vscode.SignatureInformation(label, toText(documentation)), {
    parameters: parameters.map((parameter) => new vscode.ParameterInformation(parameter.label)),
  });
}

function toSignatures({ signatures, activeSignature = 0, activeParameter = 0 }) {
  return { signatures: signatures.map(toSignature), activeSignature, activeParameter };
}

module.exports = { toCompletions, toDiagnostic, toEdit, toHover, toLocation, toSignatures, toSymbol };
