// A page's scripts are joined into one module: the game's CONSTANTS, this, its display/*.js, then the
// page's own. The game's scripts define `game`. Text only ever enters the page as text nodes.

const INK = "#2a211b"; // on a flavor or a fruit, in either theme

const $ = (selector, root = document) => root.querySelector(selector);
const range = (length, make = (i) => i) => Array.from({ length }, (_, i) => make(i));
const sum = (values) => values.reduce((a, b) => a + b, 0);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const figure = new Intl.NumberFormat("en-US", { maximumFractionDigits: 1 }).format;
const scored = (score) => figure(score) + (game.decimals && score % 1 === 0 ? ".0" : "");
const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
const letter = (kind) => String.fromCharCode(65 + kind);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (name === "style") node.style.cssText = value;
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replace a node's children, unless `key` says that they would come out the same. */
function redraw(node, key, children) {
  if (node.drawn === key) return;
  node.drawn = key;
  node.replaceChildren(...children());
}

const write = (node, text) => redraw(node, text, () => [text]);

/** A flavor or a fruit. Its letter tells it apart where its color cannot. */
function chip(kind) {
  const { name, color, ink } = game.kinds[kind];
  const style = `background: ${color}; color: ${ink}`;
  return html("span", { class: "chip", title: name, style }, letter(kind));
}

/** Names of at most `room` letters. Each keeps the part that tells it from the others. */
function shortened(names, room) {
  const spelt = [...new Set(names)].sort().map((name) => [...name]);
  const alike = (a, b = []) => [...a, null].findIndex((sign, i) => sign !== b[i]);
  const short = spelt.map((signs, i) => {
    const differs = Math.max(alike(signs, spelt[i - 1]), alike(signs, spelt[i + 1]));
    if (signs.length <= room) return signs;
    if (differs < room - 2) return [...signs.slice(0, room - 1), "…"];
    const end = Math.min(signs.length, differs + 3);
    const tail = signs.slice(end - room + 2, end);
    const word = tail.findLastIndex((sign, j) => /[\s_:/-]/.test(sign) && j < tail.length - 4) + 1;
    return [...signs.slice(0, 1 + word), "…", ...tail.slice(word)];
  });
  const found = new Map(spelt.map((signs, i) => [signs.join(""), short[i].join("")]));
  return names.map((name) => found.get(name));
}

function bytesOf(base64) {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
}

/** The inverse of `pack` in viewer.py. */
async function unpack(packed) {
  const stream = new Blob([bytesOf(packed)]).stream().pipeThrough(new DecompressionStream("gzip"));
  const [frames, said] = await new Response(stream).json();
  for (const [name, { steps, width }] of Object.entries(frames)) {
    if (!steps) continue;
    const track = (frames[name] = Int32Array.from(steps));
    for (let i = width; i < track.length; i++) track[i] += track[i - width];
  }
  return { ...frames, ...said };
}

// A notebook's frame has neither an address nor storage of its own.
const FRAMED = location.protocol === "about:";

/** What the address holds after its #. */
const address = {
  get: (key) => new URLSearchParams(location.hash.slice(1)).get(key),
  set(changes) {
    const held = new URLSearchParams(location.hash.slice(1));
    for (const [key, value] of Object.entries(changes)) {
      if (value === null) held.delete(key);
      else held.set(key, value);
    }
    if (!FRAMED && `${held}` !== location.hash.slice(1)) {
      history.replaceState(history.state, "", `#${held}`);
    }
  },
};

function setTheme(theme) {
  try {
    localStorage.helpingsTheme = theme ??= localStorage.helpingsTheme ?? "";
  } catch {} // storage may be barred, and the theme then lasts until a reload
  document.documentElement.style.colorScheme = theme ?? "";
}

setTheme();
document.addEventListener("click", ({ target }) => {
  if (!target.closest(".theme")) return;
  const { colorScheme } = document.documentElement.style;
  const dark = colorScheme
    ? colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  setTheme(dark ? "light" : "dark");
});
