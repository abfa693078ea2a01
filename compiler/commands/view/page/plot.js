// A card with a canvas, and the axes, curves and readout that go on it. Sizes are in CSS pixels.
import {clamp, element, format, roundUp} from "./tools.js";

export const CURVE_COLOURS = ["#2f7fd1", "#f07f16", "#2ca05a", "#d9433f", "#9467bd", "#a9744f", "#dd6bb8", "#17aebf"];
export const MARGIN = {left: 66, right: 26, top: 10, bottom: 40};

// Maps values to pixels.
export class Scale {
  constructor(low, high, from, to) {
    Object.assign(this, {low, high, from, to});
  }

  pixel(value) {
    return this.from + ((value - this.low) / (this.high - this.low)) * (this.to - this.from);
  }

  value(pixel) {
    return this.low + ((pixel - this.from) / (this.to - this.from)) * (this.high - this.low);
  }

  covers(pixel) {
    return (pixel - this.from) * (pixel - this.to) <= 0;
  }

  // Pairs of a pixel and its label.
  ticks(spacing) {
    const step = roundUp((this.high - this.low) / Math.max(4, Math.abs(this.to - this.from) / spacing));
    const first = Math.ceil(this.low / step - 1e-6);
    const count = clamp(Math.floor(this.high / step + 1e-6) - first + 1, 0, 50) || 0;
    const values = Array.from({length: count}, (_, i) => (first + i) * step);
    return values.map((value) => [Math.round(this.pixel(value)), format(value, 14)]);
  }
}

export class Plot {
  // The owner hears of a new size by `onResize`, and of the pointer by `onPointer`.
  constructor(owner) {
    this.caption = element("figcaption");
    this.canvas = element("canvas");
    this.readout = element("div", {className: "readout", hidden: true});
    this.figure = element("figure", {}, this.caption, element("div", {className: "stage"}, this.canvas, this.readout));
    this.context = this.canvas.getContext("2d");
    this.pointer = null;
    const follow = (pointer) => {
      this.pointer = pointer;
      owner.onPointer();
    };
    this.canvas.addEventListener("pointermove", (event) => follow([event.offsetX, event.offsetY]));
    this.canvas.addEventListener("pointerleave", () => follow(null));
    new ResizeObserver(() => owner.onResize()).observe(this.canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => owner.onResize());
  }

  get width() {
    return this.canvas.clientWidth;
  }

  get height() {
    return this.canvas.clientHeight;
  }

  clear() {
    const [width, height] = [this.width, this.height].map((size) => Math.round(size * devicePixelRatio));
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, {width, height});
    this.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.context.clearRect(0, 0, this.width, this.height);
    this.context.font = "12px system-ui, sans-serif";
    const style = getComputedStyle(this.canvas);
    [this.faint, this.rule] = ["--faint", "--rule"].map((name) => style.getPropertyValue(name));
  }

  label(text, x, y, textAlign, textBaseline = "middle") {
    Object.assign(this.context, {textAlign, textBaseline, fillStyle: this.faint});
    this.context.fillText(text, x, y);
  }

  line(x, y, width, height, colour) {
    this.context.fillStyle = colour;
    this.context.fillRect(x, y, width, height);
  }

  // Scales that fill the canvas, but for its margins and the room that the labels need.
  fullScales([left, right], [bottom, top]) {
    const y = new Scale(bottom, top, this.height - MARGIN.bottom, MARGIN.top);
    const margin = Math.max(MARGIN.left, 16 + this.widestLabel(y));
    return [new Scale(left, right, margin, this.width - MARGIN.right), y];
  }

  widestLabel(scale) {
    return Math.max(0, ...scale.ticks(50).map(([, text]) => this.context.measureText(text).width));
  }

  axes([x, y], [xName, yName], hasRules) {
    const [bottom, top] = [Math.max(y.from, y.to), Math.min(y.from, y.to)];
    for (const [pixel, text] of x.ticks(80)) {
      this.line(pixel, hasRules ? top : bottom, 1, hasRules ? bottom - top : 4, hasRules ? this.rule : this.faint);
      this.label(text, pixel, bottom + 7, "center", "top");
    }
    for (const [pixel, text] of y.ticks(50)) {
      this.line(x.from - 4, pixel, hasRules ? x.to - x.from + 4 : 4, 1, hasRules ? this.rule : this.faint);
      this.label(text, x.from - 8, pixel, "right");
    }
    this.label(xName, (x.from + x.to) / 2, bottom + 23, "center", "top");
    this.label(yName, x.from - 16 - this.widestLabel(y), (top + bottom) / 2, "right");
  }

  // `pointAt` gives a pair of values, of which the second is null in a gap.
  curve([x, y], count, pointAt, colour) {
    const context = this.context;
    Object.assign(context, {strokeStyle: colour, lineWidth: 1.8, lineJoin: "round", lineCap: "round"});
    context.beginPath();
    let isDown = false;
    for (let i = 0; i < count; i++) {
      const [across, up] = pointAt(i);
      if (up !== null && !isDown) context.moveTo(x.pixel(across) - 0.01, y.pixel(up));
      isDown = up !== null;
      if (isDown) context.lineTo(x.pixel(across), y.pixel(up));
    }
    context.stroke();
    if (count === 1 && isDown) this.dot(x.pixel(pointAt(0)[0]), y.pixel(pointAt(0)[1]), colour);
  }

  dot(x, y, colour) {
    this.context.fillStyle = colour;
    this.context.beginPath();
    this.context.arc(x, y, 3.5, 0, 2 * Math.PI);
    this.context.fill();
  }

  // Shows lines of text beside the pointer, or with null hides them.
  tell(lines) {
    this.readout.hidden = !lines || !this.pointer;
    if (this.readout.hidden) return;
    this.readout.textContent = lines.join("\n");
    const [x, y] = this.pointer;
    const {offsetWidth, offsetHeight, style} = this.readout;
    style.left = `${x + 14 + offsetWidth > this.width ? Math.max(0, x - 14 - offsetWidth) : x + 14}px`;
    style.top = `${clamp(y + 14, 0, this.height - offsetHeight)}px`;
  }
}
