// A slider and a box for each number of each param, and what became of the last change.
import {byId, element, format, roundUp, setText} from "./tools.js";

const MOST_SLIDERS = 6;

// By role: see outline.h.
const RESTARTS = {
  first: "it sets the first values",
  grid: "it shapes the grid",
  code: "it is compiled in",
};

// A count of cells keeps the factors of two that it has, as far as they leave enough stops.
function wholeRange(value, isCount) {
  const size = Math.abs(value);
  let step = 1;
  while (isCount && size % (2 * step) === 0 && 16 * step <= size) step *= 2;
  const most = Math.max(2 * size, size + 4);
  if (value <= 0) return {min: -most, max: most, step};
  return {min: isCount ? step * Math.ceil(size / 8 / step) : 0, max: most, step};
}

// What is written as a whole number stays one, but for 0, which says nothing of its kind.
function rangeFor(value, numbers, written, role) {
  const isShaping = role === "grid" || role === "code";
  const isWhole = isShaping ? !written.includes(".") : /^-?\d+$/.test(written) && value !== 0;
  if (isWhole && numbers.length === 1 && Number.isInteger(value)) return wholeRange(value, role === "grid");
  const max = roundUp(2 * (Math.max(...numbers.map(Math.abs)) || 0.5));
  return {min: numbers.every((number) => number > 0) ? 0 : -max, max, step: Number(format(roundUp(max / 500)))};
}

class Param {
  #queued; // the value that is next to be sent; null for the model's own
  #isSending = false;

  constructor(outline, steer) {
    Object.assign(this, {outline, steer, sliders: [], boxes: []});
    const {name, comment, role, rank, numbers} = outline;
    const hasSliders = rank < 2 && numbers.length > 0 && numbers.length <= MOST_SLIDERS && !numbers.includes(null);
    const rows = hasSliders ? numbers.map((_, i) => this.#sliderRow(i)) : [this.#textRow()];
    this.reset = element("button", {hidden: true, onclick: () => this.#send(null)}, "reset");
    const hint = element("span", {className: "remark", title: RESTARTS[role], hidden: !RESTARTS[role]}, "restarts");
    const head = element("div", {className: "head"}, element("h3", {}, name), this.reset, hint);
    this.element = element("div", {className: "param"}, head, ...rows, element("p", {}, comment));
    this.element.dataset.param = name;
  }

  #box(onchange) {
    const box = element("input", {type: "text", spellcheck: false, ariaLabel: this.outline.name, onchange});
    this.boxes.push(box);
    return box;
  }

  #textRow() {
    const box = this.#box(() => this.#send(box.value || null));
    return element("div", {className: "row"}, box);
  }

  // What restarts the run waits until the slider is let go.
  #sliderRow(index) {
    const box = this.#box(() => this.#sendPart(index, box.value));
    const slider = element("input", {type: "range", ariaLabel: this.outline.name});
    slider.addEventListener("input", () => (box.value = slider.value));
    const sendsOn = this.outline.role in RESTARTS ? "change" : "input";
    slider.addEventListener(sendsOn, () => this.#sendPart(index, slider.value));
    this.sliders.push(slider);
    return element("div", {className: "row"}, slider, box);
  }

  #sendPart(index, text) {
    this.parts[index] = text;
    if (!text.trim()) this.#send(null);
    else this.#send(this.outline.rank ? `[${this.parts.join(", ")}]` : text);
  }

  // While one value is on its way, only the latest of those that follow is kept.
  async #send(value) {
    this.#queued = value;
    if (this.#isSending) return;
    this.#isSending = true;
    try {
      while (this.#queued !== undefined) {
        const sent = this.#queued;
        this.#queued = undefined;
        const answer = await this.steer(this.outline.name, sent);
        if (answer.outcome === "busy" && this.#queued === undefined) this.#queued = sent;
        this.#tell(answer);
      }
    } finally {
      this.#isSending = false;
    }
  }

  #tell({outcome, reason, time, wasOver, run}) {
    const {name, role} = this.outline;
    const why = RESTARTS[role] ?? (wasOver ? "the run was over" : "the run could not take it under way");
    const rest = role === "both" ? " Restart to renew the first values too." : "";
    const texts = {
      live: `${name} changed at t = ${format(time ?? null, 5)}.${rest}`,
      restarted: `Restarted for ${name}: ${why}.`,
      refused: `${name} is unchanged: ${reason?.match(/error: (.*)/)?.[1] ?? reason}`,
      busy: "Waiting for the step to end.",
    };
    setText(byId("outcome"), texts[outcome]);
    byId("outcome").className = outcome;
    byId("outcome").dataset.lastRun = outcome === "restarted" ? run + 1 : run;
  }

  // It leaves alone what is being typed or dragged.
  show(outline, value, isSet) {
    const isRewritten = !isSet && outline.written !== this.written;
    if (!isSet || this.written === undefined) this.written = outline.written;
    this.outline = outline;
    this.reset.hidden = !isSet;
    this.element.classList.toggle("set", isSet);
    if (this.#isSending || this.sliders.some((slider) => slider.matches(":active"))) return;
    const numbers = value ?? outline.numbers;
    const texts = this.sliders.length ? numbers.map((number) => format(number)) : [this.#wholeText(value)];
    this.boxes.forEach((box, i) => box !== document.activeElement && (box.value = texts[i]));
    if (!this.sliders.length) return;
    this.parts = numbers.map((number) => String(number ?? "inf"));
    this.sliders.forEach((slider, i) => this.#place(slider, numbers[i], numbers, isRewritten));
  }

  #wholeText(value) {
    return typeof value === "string" ? value : (this.setting ?? this.outline.written);
  }

  #place(slider, number, numbers, isRewritten) {
    if (number === null) return;
    const breaksWhole = Number(slider.step) >= 1 && !Number.isInteger(number);
    const isOutside = !slider.max || number < Number(slider.min) || number > Number(slider.max);
    if (isRewritten || isOutside || breaksWhole)
      Object.assign(slider, rangeFor(number, numbers, this.written, this.outline.role));
    slider.value = number;
  }
}

export class Params {
  #params = new Map();

  // `steer` sends a name and a value, and gives the answer.
  constructor(steer) {
    this.steer = steer;
  }

  // A param that is as it was keeps its elements, since one of them may be in the user's hand.
  begin(outline, run) {
    const shapeOf = ({name, comment, role, numbers}) => JSON.stringify([name, comment, role, numbers.length]);
    const old = this.#params;
    const order = Object.keys(outline.as_written);
    this.outlines = [...outline.params].sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
    const entryFor = (each) => [shapeOf(each), old.get(shapeOf(each)) ?? new Param(each, this.steer)];
    this.#params = new Map(this.outlines.map(entryFor));
    if (run > Number(byId("outcome").dataset.lastRun)) setText(byId("outcome"), "");
    if (String([...old.keys()]) !== String([...this.#params.keys()]))
      byId("params").replaceChildren(...[...this.#params.values()].map((param) => param.element));
    byId("steering").hidden = !outline.params.length;
  }

  update({values, settings}) {
    [...this.#params.values()].forEach((param, i) => {
      const {name} = this.outlines[i];
      const isSet = Object.hasOwn(settings, name);
      param.setting = isSet ? settings[name] : null;
      param.show(this.outlines[i], values && Object.hasOwn(values, name) ? values[name] : null, isSet);
    });
  }
}
