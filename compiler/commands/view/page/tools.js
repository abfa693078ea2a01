// What every part of the page uses. Text from the model goes into the page only as text.

export const byId = (id) => document.getElementById(id);
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Writing the same text again would drop a selection, and cost a layout.
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

export function format(number, digits = 6) {
  if (number === null) return "—";
  const rounded = Number(number.toPrecision(digits));
  const size = Math.abs(rounded);
  return size !== 0 && (size < 1e-3 || size >= 1e6) ? rounded.toExponential().replace("e+", "e") : String(rounded);
}

// The least of 1, 2 and 5 times a power of ten that is as large.
export function roundUp(size) {
  const power = 10 ** Math.floor(Math.log10(size));
  return [1, 2, 5, 10].find((multiple) => multiple * power >= size * (1 - 1e-9)) * power;
}

// The index of the rising number that is nearest.
export function nearest(count, numberAt, wanted) {
  let low = 0;
  for (let high = count - 1; low < high; ) {
    const middle = (low + high) >> 1;
    if (wanted > (numberAt(middle) + numberAt(middle + 1)) / 2) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function post(route, body) {
  return fetch(route, {method: "POST", headers: {"Content-Type": "application/json"}, body: JSON.stringify(body)});
}

// A sleep that can be cut short. If it is woken before it begins, it does not sleep.
export class Nap {
  #end = null;
  #isWoken = false;

  async take(milliseconds) {
    if (!this.#isWoken)
      await new Promise((end) => {
        this.#end = end;
        setTimeout(end, milliseconds);
      });
    this.#isWoken = false;
  }

  wake() {
    this.#isWoken = true;
    this.#end?.();
  }
}
