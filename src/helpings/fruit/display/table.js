// The stage: diners round a table, the bowl that is going round, and the bowls that were kept.

const [STRAIGHT, BEND] = [430, 205]; // the table's straight sides, and the radius of its ends
const EDGE = 2 * STRAIGHT + 2 * Math.PI * BEND;
const NAMED = 30; // more diners than this go without names
const NUMBERED = 90;

/** A point that is `along` the table's edge, clockwise from the top, and `out` beyond it. */
function beside(along, out) {
  const half = (along + STRAIGHT / 2) % (EDGE / 2);
  const side = (along + STRAIGHT / 2) % EDGE < EDGE / 2 ? 1 : -1;
  const [x, y] = polar(BEND + out, Math.max(0, half - STRAIGHT) / BEND);
  return [side * (x + Math.min(half, STRAIGHT) - STRAIGHT / 2), side * y];
}

const moved = ([x, y]) => `translate(${x}px, ${y}px)`;

class DiningTable {
  constructor(stage, names, { pick }) {
    this.size = names.length;
    this.radius = clamp((0.36 * EDGE) / this.size, 1, 17);
    this.dish = Math.min(1.5 * this.radius, Math.max((0.35 * EDGE) / this.size, 1));
    this.plates = names.map((_, seat) =>
      svg("g", { style: `transform: ${moved(this.#plate(seat))}` }),
    );
    this.diners = names.map((name, seat) => this.#diner(name, seat, pick));
    this.runner = svg("g", { class: "runner" });
    this.middle = svg("g", { class: "middle" });
    const [width, height] = [STRAIGHT + 2 * BEND, 2 * BEND];
    const cloth = { class: "cloth", x: -width / 2, y: -BEND, width, height, rx: BEND };
    const picture = { class: "dining", viewBox: "-545 -268 1090 536", "aria-label": "The table" };
    const parts = [svg("rect", cloth), ...this.plates, ...this.diners, this.middle, this.runner];
    stage.append(svg("svg", picture, ...parts));
    this.worths = new Worths(stage, this.size);
  }

  #at(seat, out) {
    return beside((EDGE * seat) / this.size, out);
  }

  #plate(seat) {
    return this.#at(seat, -this.dish - 11);
  }

  #diner(name, seat, pick) {
    const { radius, size } = this;
    const [x, y] = this.#at(seat, radius + 5);
    const diner = svg(
      "g",
      pick ? { onclick: () => pick(seat), cursor: "pointer" } : {},
      svg("title", {}, `${seat}: ${name}`),
      svg("circle", { cx: x, cy: y, r: radius }),
    );
    if (size <= NUMBERED) {
      diner.append(svg("text", { x, y, class: "letter", "font-size": 0.6 * radius + 4 }, seat));
    }
    if (size <= NAMED) {
      const [left, top] = this.#at(seat, 2 * radius + 16);
      const anchor = Math.abs(left - x) < 12 ? "middle" : left > x ? "start" : "end";
      const [signs, room] = [[...name], size > 16 ? 9 : 11];
      const short = signs.length > room ? `${signs.slice(0, room - 1).join("")}…` : name;
      diner.append(svg("text", { x: left, y: top, class: "who", "text-anchor": anchor }, short));
    }
    return diner;
  }

  show(scene) {
    const { size, dish } = this;
    const { bowls, now, mover, focus } = scene;
    const first = now < size ? 0 : size;
    const kept = new Map(
      bowls.slice(first, first + size).map((bowl) => [bowl.keeper, bowl.pieces]),
    );
    this.diners.forEach((diner, seat) => {
      diner.classList.toggle("moving", seat === mover);
      diner.classList.toggle("focus", seat === focus);
      const pieces = kept.get(seat);
      redraw(this.plates[seat], `${pieces}`, () => {
        const rim = svg("circle", { r: dish, class: pieces ? "china" : "mat" });
        if (size > NUMBERED) return pieces ? [svg("circle", { r: 2, class: "crumb" })] : [];
        return pieces ? [rim, ...slices(pieces, 0.87 * dish, 12)] : [rim];
      });
    });

    const pieces = bowls[now]?.pieces;
    const running = mover !== null;
    redraw(this.runner, `${running && pieces}`, () => {
      const r = Math.max(dish, 12);
      return running
        ? [svg("circle", { r: r + 2, class: "china" }), ...slices(pieces, 0.87 * r, 12)]
        : [];
    });
    if (running)
      this.runner.style.transform = moved(this.#at(mover, -dish - (scene.keeps ? 11 : 22)));
    redraw(this.middle, `${now}/${focus}/${pieces}`, () =>
      bowls[now] ? this.#middle(scene, pieces) : [],
    );
    this.worths.show(scene);
  }

  #middle({ bowls, now, whose }, pieces) {
    const words = (x, big, small, smaller) => [
      svg("text", { x, y: -4, class: "big" }, big),
      svg("text", { x, y: 24 }, small),
      svg("text", { x, y: 46 }, smaller),
    ];
    const helping = now < this.size ? "first helping" : "second helping";
    if (!pieces) return [svg("text", {}, `No bowl has come to ${whose} just now`)];
    const value = bowls[now].worth;
    return [
      svg("circle", { r: 118, class: "china" }),
      ...served(pieces, 106),
      ...words(-228, `Bowl ${(now % this.size) + 1}`, `of ${figure(this.size)} in the`, helping),
      ...words(228, figure(value), `points to ${whose}`, `${figure(value / sum(pieces))} a piece`),
    ];
  }
}
