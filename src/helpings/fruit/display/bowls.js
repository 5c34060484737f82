// Bowls: one seen from above, and all of them as bars of their worth.

const PIECES_DRAWN = 40; // a fuller bowl is drawn as slices
const BARS_LABELLED = 30; // in a helping

const polar = (radius, angle) => [radius * Math.sin(angle), -radius * Math.cos(angle)];

function lettered(fruit, [x, y], size) {
  const fill = game.kinds[fruit].ink;
  return svg(
    "text",
    { x, y, class: "letter", style: `fill: ${fill}`, "font-size": size },
    letter(fruit),
  );
}

function slices(bowl, radius, lettering) {
  const total = sum(bowl);
  let start = 0;
  return bowl.flatMap((pieces, fruit) => {
    if (!pieces) return [];
    const sweep = (2 * Math.PI * pieces) / total;
    const [from, middle, to] = [0, 0.5, 1].map((part) => start + part * sweep);
    start = to;
    const arcs = [middle, to].map((angle) => `A${radius} ${radius} 0 0 1 ${polar(radius, angle)}`);
    const d = `M0 0L${polar(radius, from)}${arcs.join("")}z`;
    const slice = svg("path", { d, fill: game.kinds[fruit].color });
    const reach = radius - 0.85 * lettering;
    const roomy = radius > lettering && sweep * reach > 0.75 * lettering;
    return roomy ? [slice, lettered(fruit, polar(reach, middle), lettering)] : [slice];
  });
}

/** Each piece by itself, in rings from the rim inwards. */
function heap(bowl, radius) {
  const fruits = bowl.flatMap((pieces, fruit) => range(pieces, () => fruit));
  const rings = (size) => {
    const spots = [];
    for (let ring = radius - size; ring > -size / 2; ring -= 2 * size) {
      const room = ring < size ? 1 : Math.floor(Math.PI / Math.asin(size / ring));
      const count = Math.min(room, fruits.length - spots.length);
      const reach = count === 1 && ring < 2 * size ? 0 : ring;
      spots.push(...range(count, (i) => polar(reach, (2 * Math.PI * i) / count)));
      if (ring < 2 * size) break;
    }
    return spots;
  };
  let size = 0.55 * radius;
  while (rings(size).length < fruits.length) size *= 0.98;
  return rings(size).flatMap(([cx, cy], i) => [
    svg("circle", { cx, cy, r: 0.93 * size, fill: game.kinds[fruits[i]].color }),
    lettered(fruits[i], [cx, cy], 0.9 * size),
  ]);
}

const served = (bowl, radius) =>
  sum(bowl) > PIECES_DRAWN ? slices(bowl, radius, 18) : heap(bowl, radius);

class Worths {
  constructor(stage, size) {
    this.size = size;
    this.title = html("h2");
    this.bars = range(2 * size, () => html("div"));
    const helpings = ["First helping", "Second helping"].map((name, helping) => {
      const bars = this.bars.slice(helping * size, (helping + 1) * size);
      return html("div", { class: "bars", role: "group", "aria-label": name }, ...bars);
    });
    const key = [
      ["mine", "kept"],
      ["reached", "came by"],
      ["unseen", "not seen"],
    ].map(([kind, words]) => html("span", { class: kind }, html("i"), words));
    const kind = size > BARS_LABELLED ? "worths dense" : "worths";
    stage.append(
      html("section", { class: kind }, html("header", {}, this.title, ...key), ...helpings),
    );
  }

  show({ bowls, now, focus, whose }) {
    const values = bowls.map(({ worth }) => worth);
    const most = Math.max(...values);
    const labelled = this.size <= BARS_LABELLED;
    write(
      this.title,
      `Each bowl’s worth to ${whose}${labelled && whose !== "you" ? ", over the seat that kept it" : ""}`,
    );
    bowls.forEach(({ reached, keeper }, bowl) => {
      const [bar, value] = [this.bars[bowl], values[bowl]];
      const kind = keeper === focus ? "mine" : reached ? "reached" : "unseen";
      redraw(bar, `${value}/${most}/${kind}/${keeper}/${bowl === now}`, () => {
        bar.className = bowl === now && value ? `${kind} now` : kind;
        bar.title = `Bowl ${(bowl % this.size) + 1}: ${value ? counted(value, "point") : "not seen"}`;
        const column = html("i", { style: `--full: ${value / most || 0}` });
        if (!labelled) return [column];
        const digits = `${most}`.length;
        const label = html("b", digits * this.size > 39 ? { class: "upright" } : {}, value || "");
        bar.style.setProperty("--label", digits * this.size > 39 ? 0.65 * digits : 1.4);
        return [label, column, html("small", {}, keeper ?? "")];
      });
    });
  }
}
