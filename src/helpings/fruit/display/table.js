// The stage: diners round a table, the bowl that is going round, and the bowls that were kept.

const [STRAIGHT, BEND] = [430, 205]; // the table's straight sides, and the radius of its ends
const NAMED = 30; // more diners than this go without names
const NUMBERED = 90;
const LETTERING = 16; // on a bowl's slices
const NARROW = matchMedia("(max-width: 640px)"); // the table is then round, and has no names

const moved = ([x, y]) => `translate(${x}px, ${y}px)`;

class DiningTable {
  constructor(stage, names, { pick }) {
    Object.assign(this, { names, pick, size: names.length });
    this.picture = svg("svg", { class: "dining", "aria-label": "The table" });
    this.offer = html("p", { class: "offer" });
    stage.append(this.picture, this.offer);
    this.worths = new Worths(stage, this.size);
    this.#lay();
    NARROW.onchange = () => (this.#lay(), this.scene && this.show(this.scene));
  }

  #lay() {
    const { names, size } = this;
    this.straight = NARROW.matches ? 0 : STRAIGHT;
    this.edge = 2 * this.straight + 2 * Math.PI * BEND;
    this.radius = clamp((0.38 * this.edge) / size, 1, 17);
    this.dish = Math.min(1.5 * this.radius, Math.max((0.35 * this.edge) / size, 1));
    this.plates = names.map((_, seat) =>
      svg("g", { style: `transform: ${moved(this.#plate(seat))}` }),
    );
    this.diners = shortened(names, 12).map((name, seat) => this.#diner(name, seat));
    this.runner = svg("g", { class: "runner" });
    this.middle = svg("g", { class: "middle" });
    const [width, height] = [this.straight + 2 * BEND, 2 * BEND];
    const cloth = { class: "cloth", x: -width / 2, y: -BEND, width, height, rx: BEND };
    this.picture.setAttribute(
      "viewBox",
      NARROW.matches ? "-248 -248 496 496" : "-590 -283 1180 566",
    );
    this.picture.replaceChildren(
      svg("rect", cloth),
      ...this.plates,
      ...this.diners,
      this.middle,
      this.runner,
    );
  }

  /** A point by a seat, `out` beyond the table's edge. Seats go clockwise from the top. */
  #at(seat, out) {
    const { edge, straight } = this;
    const along = (edge * seat) / this.size + straight / 2;
    const [half, side] = [along % (edge / 2), along % edge < edge / 2 ? 1 : -1];
    const [x, y] = polar(BEND + out, Math.max(0, half - straight) / BEND);
    return [side * (x + Math.min(half, straight) - straight / 2), side * y];
  }

  #plate(seat) {
    return this.#at(seat, -this.dish - 11);
  }

  #diner(name, seat) {
    const { radius, size, pick } = this;
    const [x, y] = this.#at(seat, radius + 5);
    const diner = svg(
      "g",
      pick ? { onclick: () => pick(seat), cursor: "pointer" } : {},
      svg("title", {}, `${seat}: ${this.names[seat]}`),
      svg("circle", { cx: x, cy: y, r: radius }),
    );
    if (size <= NUMBERED) {
      diner.append(svg("text", { x, y, class: "letter", "font-size": 0.8 * radius + 4 }, seat));
    }
    if (size <= NAMED && !NARROW.matches) {
      const lean = this.#at(seat, 2 * radius + 16)[0] - x;
      const anchor = Math.abs(lean) < 8 ? "middle" : lean > 0 ? "start" : "end";
      const isRaised = anchor === "middle" && size > 14 && seat % 2; // clear of its neighbours
      const [left, top] = this.#at(seat, 2 * radius + 16 + (isRaised ? 18 : 0));
      diner.append(svg("text", { x: left, y: top, class: "who", "text-anchor": anchor }, name));
    }
    return diner;
  }

  show(scene) {
    this.scene = scene;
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
        return pieces ? [rim, ...slices(pieces, 0.87 * dish, LETTERING)] : [rim];
      });
    });

    const pieces = bowls[now]?.pieces;
    const running = mover !== null;
    redraw(this.runner, `${running && pieces}`, () => {
      const r = Math.max(dish, 12);
      return running
        ? [svg("circle", { r: r + 2, class: "china" }), ...slices(pieces, 0.87 * r, LETTERING)]
        : [];
    });
    if (running)
      this.runner.style.transform = moved(this.#at(mover, -dish - (scene.keeps ? 11 : 22)));
    redraw(this.middle, `${now}/${focus}/${pieces}`, () =>
      bowls[now] ? this.#middle(scene, pieces) : [],
    );
    const worth = pieces && `${counted(bowls[now].worth, "point")} to ${scene.whose}`;
    write(this.offer, worth ? `Bowl ${(now % size) + 1} of ${size}: ${worth}` : "");
    this.worths.show(scene);
  }

  #middle({ bowls, now, whose }, pieces) {
    const words = (x, big, small, smaller) =>
      NARROW.matches
        ? []
        : [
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
