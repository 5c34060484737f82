// The list of seats. A scene's `seat(i)` gives a bowl, points and scores, each null if unknown.

const ROOMY = 5; // up to this many seats are all drawn in full; past it, only the one in focus

const UNKNOWN = { bowl: null, points: null, score: null, note: "" };

class Seats {
  constructor(room, names, pick) {
    this.names = shortened(names, names.length > ROOMY ? 13 : 22);
    this.titles = names;
    this.list = $(".seats", room);
    this.card = $(".card", room);
    this.card.hidden = names.length <= ROOMY;
    this.list.classList.toggle("crowded", names.length > ROOMY);
    this.list.style.setProperty("--seats", names.length);
    this.card.append(...this.#parts());
    this.rows = names.map((_, seat) => {
      const tools = pick ? { onclick: () => pick(seat) } : {};
      return html(pick ? "button" : "div", { class: "seat", ...tools }, ...this.#parts());
    });
    this.list.append(...this.rows);

    // A thousand diners' bowls are too many to draw at each move, so only those in sight are.
    const watcher = new IntersectionObserver((changes) => {
      for (const { target, isIntersecting } of changes) target.inSight = isIntersecting;
      if (this.scene) this.show(this.scene, this.focus);
    });
    for (const row of this.rows) watcher.observe(row);
  }

  #parts() {
    return ["number", "name", "note", "score", "bowl"].map((part) => html("span", { class: part }));
  }

  show(scene, focus) {
    this.rows.forEach((row, seat) => {
      this.#fill(row, scene, seat, row.inSight);
      row.classList.toggle("focus", seat === focus);
    });
    if (!this.card.hidden) this.#fill(this.card, scene, focus, true);
    if (focus !== this.focus) this.#reveal(this.rows[focus]);
    Object.assign(this, { scene, focus });
  }

  #reveal(row) {
    const [list, box] = [this.list.getBoundingClientRect(), row.getBoundingClientRect()];
    if (box.top < list.top || box.bottom > list.bottom + 1) {
      this.list.scrollTop += box.top - list.top - list.height / 2;
    }
  }

  #fill(row, scene, seat, withBowl) {
    const [number, name, note, score, bowl] = row.children;
    const known = scene.seat(seat);
    row.classList.toggle("moving", seat === scene.mover);
    write(number, `${seat}`);
    write(name, this.names[seat]);
    name.title = this.titles[seat];
    write(note, known.note);
    write(score, known.score === null ? "" : scored(known.score));
    if (withBowl) this.#fillBowl(bowl, known);
  }

  /** A bar for each kind in the bowl, favorite first where the tastes are known. */
  #fillBowl(node, { bowl, points }) {
    const kinds = range(bowl?.length ?? 0);
    if (points) kinds.sort((a, b) => points[b] - points[a]);
    redraw(node, `${kinds}/${points}`, () =>
      kinds.map((kind) =>
        html(
          "span",
          { style: `--color: ${game.kinds[kind].color}` },
          html("b"),
          html("i"),
          chip(kind),
          html("small", {}, points ? `×${points[kind]}` : "?"),
        ),
      ),
    );
    const most = Math.max(...(bowl ?? []), 4);
    kinds.forEach((kind, place) => {
      const [count, bar] = node.children[place].children;
      write(count, bowl[kind] || "");
      bar.style.setProperty("--full", bowl[kind] / most);
    });
  }
}
