// Numbers against time: a chart for each statement that saves or draws some, and one for the vars.
import {CURVE_COLOURS, Plot} from "./plot.js";
import {byId, element, format, nearest, setText} from "./tools.js";

const colourOf = (column) => CURVE_COLOURS[(column - 1) % CURVE_COLOURS.length];

// It is given a width if it has none.
function spanOf(rows, columns) {
  let [low, high] = [Infinity, -Infinity];
  for (const row of rows)
    for (const column of columns) {
      if (row[column] === null) continue;
      low = Math.min(low, row[column]);
      high = Math.max(high, row[column]);
    }
  if (low > high) return [0, 1];
  const room = high - low > 1e-13 * Math.abs(high) ? 0 : Math.abs(high) / 10 || 1;
  return [low - room, high + room];
}

class Chart {
  constructor({title, names}, hidden) {
    Object.assign(this, {title, names, hidden, rows: [], span: null});
    this.plot = new Plot(this);
    this.remark = element("span", {className: "remark"});
    const keys = names.slice(1).map((name, i) => this.#key(name, i + 1));
    this.plot.caption.append(element("h2", {}, title), ...keys, this.remark);
  }

  #key(name, column) {
    const key = element("button", {className: "key", title: "Show or hide"}, name);
    key.style.setProperty("--colour", colourOf(column));
    key.classList.toggle("off", this.hidden.has(name));
    key.addEventListener("click", () => {
      if (key.classList.toggle("off")) this.hidden.add(name);
      else this.hidden.delete(name);
      this.paint();
    });
    return key;
  }

  take({first, rows, stride, count}, span) {
    const summary = () => String([this.rows.length, this.rows.at(-1), this.span]);
    const before = summary();
    this.rows.length = first;
    this.rows.push(...rows);
    Object.assign(this, {known: {stride, count}, span});
    setText(this.remark, stride > 1 ? `1 row in ${stride}` : "");
    if (summary() !== before) this.paint();
  }

  onResize() {
    this.paint();
  }

  onPointer() {
    this.paint();
  }

  paint() {
    const {plot, rows, names} = this;
    if (!plot.figure.isConnected || !rows.length) return;
    const columns = names.map((_, i) => i).filter((i) => i > 0 && !this.hidden.has(names[i]));
    const [low, high] = spanOf(rows, columns);
    const room = (high - low) * 0.04;
    plot.clear();
    const scales = plot.fullScales(this.span ?? spanOf(rows, [0]), [low - room, high + room]);
    plot.axes(scales, [names[0], ""], true);
    for (const column of columns)
      plot.curve(scales, rows.length, (i) => [rows[i][0], rows[i][column]], colourOf(column));
    this.#readOut(scales, columns);
  }

  #readOut([x, y], columns) {
    const {plot, rows, names} = this;
    if (!plot.pointer || !x.covers(plot.pointer[0])) return plot.tell(null);
    const row = rows[nearest(rows.length, (i) => rows[i][0], x.value(plot.pointer[0]))];
    for (const column of columns)
      if (row[column] !== null) plot.dot(x.pixel(row[0]), y.pixel(row[column]), colourOf(column));
    plot.tell([0, ...columns].map((column) => `${names[column]} = ${format(row[column], 9)}`));
  }
}

export class Charts {
  #charts = []; // by the index of the series
  #hidden = new Set(); // names whose curves are switched off

  begin() {
    this.#charts = [];
  }

  get known() {
    return Array.from(this.#charts, (chart) => chart?.known ?? null);
  }

  // The vars come last. Beside fields, those that have never changed are not worth the room.
  update({series, start, end, time}, hasFields) {
    const span = end !== null && end > start ? [start, Math.max(end, time)] : null;
    series.forEach((report, i) => {
      if (report && report.names.length > 1) (this.#charts[i] ??= new Chart(report, this.#hidden)).take(report, span);
    });
    const vars = this.#charts[series.length - 1];
    const isIdle = ({rows}) => rows.every((row) => row.every((value, i) => i === 0 || value === rows[0][i]));
    const charts = this.#charts.filter((chart) => chart !== vars || !hasFields || !isIdle(vars));
    this.#arrange(charts.filter((chart) => !charts.some((other) => repeats(chart, other, charts))));
  }

  #arrange(charts) {
    const box = byId("charts");
    const figures = charts.map((chart) => chart.plot.figure);
    if (figures.length === box.children.length && figures.every((figure, i) => figure === box.children[i])) return;
    box.replaceChildren(...figures);
    box.style.setProperty("--columns", figures.length > (byId("panels").children.length ? 1 : 2) ? 2 : 1);
  }
}

// Of two statements that write the same numbers, the one with more rows is shown; or else the earlier.
function repeats(chart, other, charts) {
  const lead = other.rows.length - chart.rows.length || charts.indexOf(chart) - charts.indexOf(other);
  return lead > 0 && String(chart.names) === String(other.names);
}
