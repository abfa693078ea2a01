// JSON-RPC with a child process, framed as the Language Server Protocol has it.
const { spawn } = require("node:child_process");

const METHOD_NOT_FOUND = -32601;

class Connection {
  #child;
  #listener;
  #unread = Buffer.alloc(0);
  #waiting = new Map(); // from a request's id to the two ends of its promise
  #lastId = 0;
  #isOpen = true;

  // The listener has notified(method, params), logged(text), and ended(reason), which is called once at most.
  constructor(command, args, listener) {
    this.#listener = listener;
    this.#child = spawn(command, args);
    this.#child.stdout.on("data", (bytes) => this.#read(bytes));
    this.#child.stderr.setEncoding("utf8").on("data", (text) => listener.logged(text));
    this.#child.stdin.on("error", () => {}); // a write fails only if the child has ended, which is reported
    this.#child.on("error", (error) => this.#fail(`could not be started (${error.code})`));
    this.#child.on("close", (status, signal) => this.#fail(`ended with ${signal ?? `status ${status}`}`));
  }

  // Gives null if the connection ends, or VS Code's token is cancelled, before the answer comes.
  request(method, params, cancellation) {
    if (!this.#isOpen) return Promise.resolve(null);
    const id = ++this.#lastId;
    this.#send({ id, method, params });
    cancellation?.onCancellationRequested(() => {
      this.#waiting.get(id)?.resolve(null);
      if (this.#waiting.delete(id)) this.notify("$/cancelRequest", { id });
    });
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  notify(method, params) {
    this.#send({ method, params });
  }

  // The server keeps nothing, so there is no need to wait for it.
  close() {
    this.#isOpen = false;
    for (const { resolve } of this.#waiting.values()) resolve(null);
    this.#waiting.clear();
    this.#child.kill();
  }

  #fail(reason) {
    if (!this.#isOpen) return;
    this.close();
    this.#listener.ended(reason);
  }

  #send(message) {
    if (!this.#isOpen) return;
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    this.#child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  #read(bytes) {
    this.#unread = Buffer.concat([this.#unread, bytes]);
    try {
      for (let message = this.#next(); message; message = this.#next()) this.#receive(message);
    } catch (error) {
      this.#fail(`sent what cannot be read (${error.message})`);
    }
  }

  // The next message, if all of it has come.
  #next() {
    const gap = this.#unread.indexOf("\r\n\r\n");
    if (!this.#isOpen || gap < 0) return null;
    const length = /^Content-Length: *(\d+)/im.exec(this.#unread.toString("latin1", 0, gap));
    if (!length) throw new Error("a header lacks Content-Length");
    const begin = gap + "\r\n\r\n".length;
    const end = begin + Number(length[1]);
    if (this.#unread.length < end) return null;
    const body = this.#unread.toString("utf8", begin, end);
    this.#unread = this.#unread.subarray(end);
    return JSON.parse(body);
  }

  #receive({ id, method, params, result, error }) {
    if (method && id === undefined) this.#listener.notified(method, params);
    else if (method) this.#send({ id, error: { code: METHOD_NOT_FOUND, message: `${method} is not known` } });
    else if (error) this.#waiting.get(id)?.reject(new Error(error.message));
    else this.#waiting.get(id)?.resolve(result);
    if (!method) this.#waiting.delete(id);
  }
}

module.exports = { Connection };
