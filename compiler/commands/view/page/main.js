// Keeps the page up with the run, and hands on what the user asks for. routes.h lists the requests.
import {Charts} from "./charts.js";
import {Panels} from "./panels.js";
import {Params} from "./params.js";
import {Nap, byId, clamp, element, format, post, setText} from "./tools.js";

const MOST_LINES = 400;
// Between requests, in milliseconds: while the run is held back, while it goes at full speed, and otherwise.
// The fewer cores there are, the more the run misses what the browser takes.
const PAUSES = {held: 30, full: clamp(700 / navigator.hardwareConcurrency, 100, 350), idle: 250};
// The share of the machine that drawing may take from a run at full speed.
const DRAWING_SHARE = 0.02;

const [stateNap, lookNap] = [new Nap(), new Nap()];
const panels = new Panels(() => lookNap.wake());
const charts = new Charts();
const params = new Params(steer);
let state = {run: 0, line_count: 0, phase: "none"};
let outline = null;
let isConnected = true;

const isOver = () => state.phase === "ended" || state.phase === "failed";
const isMoving = () => state.phase === "running" && !state.is_paused;
const pause = () => PAUSES[isMoving() && !document.hidden ? (state.is_held ? "held" : "full") : "idle"];

// ---- Steering ----

async function control(order) {
  const answer = await (await post("control", order)).json();
  stateNap.wake();
  return answer;
}

async function steer(name, value) {
  const [wasOver, run] = [isOver(), state.run];
  return {...(await control({action: "set", name, value})), wasOver, run};
}

async function playOrPause() {
  const replays = isOver();
  if (replays) await control({action: "restart"});
  await control({action: replays || state.is_paused ? "play" : "pause"});
}

function listen() {
  byId("pause").onclick = playOrPause;
  byId("step").onclick = () => control({action: "step"});
  byId("restart").onclick = () => control({action: "restart"});
  byId("speed").onchange = ({target: {value}}) =>
    control({action: "speed", speed: value === "full" ? value : Number(value)});
  addEventListener("keydown", (event) => {
    const button = {" ": "pause", s: "step", r: "restart"}[event.key];
    const takers = event.key === " " ? "button, select, input:not([type=range])" : "input[type=text]";
    if (!button || event.target.matches(takers) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    byId(button).click();
  });
}

// ---- Showing ----

function phaseInWords() {
  if (!isConnected) return "disconnected";
  if (state.phase === "none") return state.problem ? "failed" : "compiling";
  return state.phase === "running" && state.is_paused ? "paused" : state.phase;
}

function showBar() {
  const phase = phaseInWords();
  const {start, time, end, steps} = state;
  byId("phase").dataset.phase = phase;
  setText(byId("phase"), phase === "running" && state.is_held ? "running, held back" : phase);
  const name = state.path?.split("/").at(-1) ?? "";
  setText(byId("path"), name);
  setText(document.querySelector("title"), `${name} – Courant`);
  const until = end === null ? "" : ` of ${format(end, 5)}`;
  const hasClock = outline && !outline.is_timeless;
  setText(byId("clock"), hasClock ? `t = ${format(time, 5)}${until} · step ${steps}` : "");
  byId("progress").value = end !== null && end > start ? (time - start) / (end - start) : Number(phase === "ended");
  setText(byId("pause"), state.is_paused || isOver() ? "Play" : "Pause");
  byId("pause").disabled = !isConnected || !outline;
  byId("step").disabled = !isConnected || state.phase !== "running";
  byId("restart").disabled = !isConnected;
  if (document.activeElement !== byId("speed")) byId("speed").value = String(state.speed ?? 0);
}

function trouble() {
  if (!isConnected) return ["Courant has stopped", "A new run has a new address, which it prints."];
  if (state.problem)
    return [`The model has errors${outline ? ", so this is still its last good version" : ""}`, state.problem];
  if (state.phase === "failed") return ["The run failed. Change a param or the model, or restart", state.failure];
  return state.failure ? ["An expect failed", state.failure] : null;
}

function showTrouble() {
  const texts = trouble();
  byId("trouble").hidden = !texts;
  [...byId("trouble").children].forEach((child, i) => setText(child, texts?.[i] ?? ""));
}

function showLines() {
  const box = byId("lines");
  if (!state.lines.length) return;
  const isAtEnd = box.scrollTop + box.clientHeight >= box.scrollHeight - 8;
  box.append(...state.lines.map(({kind, text}) => element("pre", {className: kind}, text)));
  while (box.children.length > MOST_LINES) box.firstChild.remove();
  if (isAtEnd) box.scrollTop = box.scrollHeight;
}

function begin() {
  outline = state.outline;
  byId("lines").replaceChildren();
  panels.begin(outline);
  charts.begin();
  params.begin(outline, state.run);
}

// ---- The two loops. A look may have to wait for the run, and the state never does. ----

async function fetchState() {
  try {
    const response = await post("state", {run: state.run, lines: state.line_count, series: charts.known});
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

function showState() {
  if (state.outline) begin();
  showLines();
  if (!outline) return;
  params.update(state);
  if (state.phase !== "starting") charts.update(state, outline.looks.length > 0);
}

async function followState() {
  for (;;) {
    const fresh = await fetchState();
    isConnected = fresh !== null;
    if (fresh && fresh.version !== state.version && !isMoving()) lookNap.wake();
    state = fresh ?? state;
    if (fresh) showState();
    showBar();
    showTrouble();
    if (!fresh?.series.some((series) => series?.has_more)) await stateNap.take(fresh ? pause() : 2000);
  }
}

// The pointer may wake it at any time, but gets no new picture of a moving run before one is due.
async function followFields() {
  for (let shown = null, due = 0; ; ) {
    const {run, version, phase} = state;
    const hasChanged = isMoving() ? performance.now() >= due : shown !== version;
    const canLook = isConnected && !document.hidden && phase !== "none" && phase !== "starting";
    if (canLook && (hasChanged || panels.needsLook)) {
      const drawing = await panels.look(run, hasChanged, isOver()).catch(() => null);
      const owed = state.is_held ? 0 : drawing / (DRAWING_SHARE * navigator.hardwareConcurrency);
      if (hasChanged) [shown, due] = [version, performance.now() + Math.max(pause(), owed)];
      if (drawing === null) shown = null;
    }
    await lookNap.take(isMoving() && canLook ? due - performance.now() : pause());
  }
}

listen();
followState();
followFields();
