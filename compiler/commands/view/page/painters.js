// A painter for each `kind` of answer to a look: see glance.h. `paint` draws one on a plot, and `locate` turns a
// pixel of the last into coordinates for a probe, or into null.
import {CURVE_COLOURS, MARGIN, Scale} from "./plot.js";
import {clamp, nearest} from "./tools.js";

const TOP = 65534;
const MISSING = 65535;
const BAR = {gap: 16, width: 14, room: 92};
const MOST_ASPECT = 12;

class CurvePainter {
  paint(plot, {axes: [axis], range: [low, high], levels}, colourIndex) {
    const room = (high - low) * 0.04;
    this.scales = plot.fullScales([axis.low, axis.high], [low - room, high + room]);
    plot.axes(this.scales, [axis.name, ""], true);
    const pointAt = (i) => [axis.at[i], levels[i] === MISSING ? null : low + (levels[i] / TOP) * (high - low)];
    plot.curve(this.scales, axis.at.length, pointAt, CURVE_COLOURS[colourIndex % CURVE_COLOURS.length]);
  }

  locate([across, up]) {
    const [x, y] = this.scales;
    return x.covers(across) && y.covers(up) ? [x.value(across)] : null;
  }
}

// ---- Maps ----

const asItIs = (x, y) => [x, y];
const turnInto = (angle, low) => angle - 2 * Math.PI * Math.floor((angle - low) / (2 * Math.PI));

// From a place in the picture to the grid's coordinates.
const SHAPES = {
  flat: asItIs,
  globe: asItIs,
  disc: (x, y, angle) => [Math.hypot(x, y), turnInto(Math.atan2(y, x), angle.low)],
  meridian: (x, y) => [Math.hypot(x, y), Math.atan2(x, y)],
};

// The colour of each 64th level, as the bytes of an ImageData.
function paletteOf({knots, missing}) {
  const bytes = new Uint8ClampedArray(4 * 1025);
  const channel = (code, index) => (code >> (16 - 8 * index)) & 255;
  for (let i = 0; i <= 1024; i++) {
    const place = (i / 1023) * (knots.length - 1);
    const knot = Math.min(Math.floor(place), knots.length - 2);
    const [from, to] = i === 1024 ? [missing, missing] : [knots[knot], knots[knot + 1]];
    for (let k = 0; k < 3; k++)
      bytes[4 * i + k] = channel(from, k) + (channel(to, k) - channel(from, k)) * (place - knot);
    bytes[4 * i + 3] = 255;
  }
  return new Uint32Array(bytes.buffer);
}

class MapPainter {
  #sheet = new OffscreenCanvas(1, 1);
  #layoutKey = "";
  #paletteKey = "";

  paint(plot, answer) {
    this.answer = answer;
    this.#layOut(plot);
    if (this.#paletteKey !== String(answer.colours.knots)) this.palette = paletteOf(answer.colours);
    this.#paletteKey = String(answer.colours.knots);
    this.#paintPoints(plot);
    plot.axes(this.scales, answer.bounds.map((side) => side.name), false);
    this.#paintBar(plot);
    if (answer.arrows) this.#paintArrows(plot);
  }

  locate([across, up]) {
    const [x, y] = this.scales;
    const {shape, axes} = this.answer;
    const point = SHAPES[shape](x.value(across), y.value(up), axes[1]);
    return point.every((value, i) => value >= axes[i].low && value <= axes[i].high) ? point : null;
  }

  get size() {
    return this.image && [this.image.width, this.image.height];
  }

  #layOut(plot) {
    const {shape, axes, bounds} = this.answer;
    const key = JSON.stringify([plot.width, plot.height, shape, axes]);
    if (key === this.#layoutKey) return;
    this.#layoutKey = key;
    const [x, y] = bounds;
    const aspect = clamp((x.high - x.low) / (y.high - y.low), 1 / MOST_ASPECT, MOST_ASPECT);
    const room = [plot.width - MARGIN.left - BAR.room, plot.height - MARGIN.top - MARGIN.bottom];
    const width = Math.max(1, Math.floor(Math.min(room[0], room[1] * aspect)));
    const height = Math.max(1, Math.floor(width / aspect));
    this.left = MARGIN.left + Math.floor((room[0] - width) / 2);
    this.top = MARGIN.top + Math.floor((room[1] - height) / 2);
    const ends = shape === "globe" ? [this.top, this.top + height] : [this.top + height, this.top];
    this.scales = [new Scale(x.low, x.high, this.left, this.left + width), new Scale(y.low, y.high, ...ends)];
    this.image = new ImageData(width, height);
    Object.assign(this.#sheet, {width, height});
    this.sources = this.#findSources(width, height);
  }

  // For each pixel, the index of the point that colours it, or -1.
  #findSources(width, height) {
    const [across, up] = this.answer.axes.map(({at}) => (value) => nearest(at.length, (i) => at[i], value));
    const rowLength = this.answer.axes[0].at.length;
    const isSquare = SHAPES[this.answer.shape] === asItIs;
    const columns = Array.from({length: width}, (_, i) => across(this.scales[0].value(this.left + i + 0.5)));
    const sources = new Int32Array(width * height);
    for (let j = 0; j < height; j++) {
      const row = up(this.scales[1].value(this.top + j + 0.5)) * rowLength;
      for (let i = 0; i < width; i++) {
        const point = isSquare ? null : this.locate([this.left + i + 0.5, this.top + j + 0.5]);
        if (isSquare) sources[j * width + i] = row + columns[i];
        else sources[j * width + i] = point ? across(point[0]) + up(point[1]) * rowLength : -1;
      }
    }
    return sources;
  }

  #paintPoints(plot) {
    const {sources, palette, answer: {levels}} = this;
    const pixels = new Uint32Array(this.image.data.buffer);
    for (let i = 0; i < pixels.length; i++) {
      if (sources[i] < 0) continue;
      const level = levels[sources[i]];
      pixels[i] = palette[level === MISSING ? 1024 : level >> 6];
    }
    this.#sheet.getContext("2d").putImageData(this.image, 0, 0);
    plot.context.imageSmoothingEnabled = false;
    plot.context.drawImage(this.#sheet, this.left, this.top);
  }

  #paintBar(plot) {
    const {range, colours: {knots}} = this.answer;
    const height = Math.max(this.image.height, Math.min(120, plot.height - MARGIN.top - MARGIN.bottom));
    const [left, top] = [this.left + this.image.width + BAR.gap, this.top + (this.image.height - height) / 2];
    const gradient = plot.context.createLinearGradient(0, top + height, 0, top);
    knots.forEach((code, i) => gradient.addColorStop(i / (knots.length - 1), `#${code.toString(16).padStart(6, "0")}`));
    plot.line(left, top, BAR.width, height, gradient);
    for (const [pixel, text] of new Scale(...range, top + height, top).ticks(45)) {
      plot.line(left + BAR.width, pixel, 4, 1, plot.faint);
      plot.label(text, left + BAR.width + 7, pixel, "left");
    }
  }

  #paintArrows({context}) {
    const [x, y] = this.scales;
    const arrows = this.answer.arrows.map(([a, b, u, v]) => [
      x.pixel(a),
      y.pixel(b),
      (u * (x.to - x.from)) / (x.high - x.low),
      (v * (y.to - y.from)) / (y.high - y.low),
    ]);
    const scale = (0.45 * ARROW_SPACING) / Math.max(...arrows.map(([, , u, v]) => Math.hypot(u, v)));
    context.beginPath();
    for (const [a, b, wholeU, wholeV] of arrows) {
      const [u, v] = [wholeU * scale, wholeV * scale];
      if (!(Math.hypot(u, v) > 0.7)) continue;
      context.moveTo(a - u, b - v);
      context.lineTo(a + u, b + v);
      context.moveTo(a + 0.4 * u - 0.3 * v, b + 0.4 * v + 0.3 * u);
      context.lineTo(a + u, b + v);
      context.lineTo(a + 0.4 * u + 0.3 * v, b + 0.4 * v - 0.3 * u);
    }
    for (const [strokeStyle, lineWidth] of [["#0006", 2.6], ["#fff", 1.1]]) {
      Object.assign(context, {strokeStyle, lineWidth, lineCap: "round"});
      context.stroke();
    }
  }
}

// ---- Meshes, links and particles, which come ready drawn ----

class PicturePainter {
  #sheet = new OffscreenCanvas(1, 1);

  paint(plot, {width, height, levels}) {
    const bytes = new Uint8ClampedArray(levels.buffer, levels.byteOffset, 4 * width * height);
    Object.assign(this.#sheet, {width, height});
    this.#sheet.getContext("2d").putImageData(new ImageData(bytes, width, height), 0, 0);
    const scale = Math.min(plot.width / width, plot.height / height);
    const [across, up] = [width * scale, height * scale];
    plot.context.imageSmoothingQuality = "high";
    plot.context.drawImage(this.#sheet, (plot.width - across) / 2, (plot.height - up) / 2, across, up);
  }

  locate() {
    return null;
  }
}

export const ARROW_SPACING = 24;
export const PAINTERS = {curve: CurvePainter, map: MapPainter, picture: PicturePainter};
