// The stage: the tub, this turn's helping, and the passes. With `answer`, a person holds the spoon.

const PASSES_SHOWN = 6;

class Tub {
  pointer = null; // [x, y] in cells

  constructor(stage, names, { answer }) {
    this.canvas = html("canvas", { role: "img", "aria-label": "The tub, from above" });
    this.frame = html("div", { class: "tub" }, this.canvas);
    [this.helping, this.passes, this.probe] = range(3, () => html("div"));
    this.probeTitle = html("h2");
    const part = (name, title, body) => html("section", { class: name }, title, body);
    const parts = [
      part("helping", html("h2", {}, "This turn"), this.helping),
      part("passes", html("h2", {}, "Passes"), this.passes),
      part("probe", this.probeTitle, this.probe),
    ];
    stage.append(this.frame, html("div", { class: "counter-top" }, ...parts));
    new ResizeObserver(() => this.#fit()).observe(this.frame);
    this.canvas.onpointermove = (event) => this.#point(event);
    this.canvas.onpointerleave = () => this.#aim(null);
    if (answer) this.#handOver(answer);
  }

  #handOver(answer) {
    const scoop = () => this.pointer && answer({ scoop: this.#spot() });
    this.canvas.tabIndex = 0;
    this.canvas.onclick = (event) => (this.#point(event), scoop());
    addEventListener("keydown", (event) => {
      const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[
        event.key
      ];
      if (event.key === "Enter" && !event.repeat && !event.target.closest("button")) scoop();
      if (!step || event.altKey || event.metaKey) return;
      event.preventDefault();
      this.canvas.focus();
      this.#aim(
        this.pointer ? this.#spot().map((v, i) => v + 1 + step[i]) : [LENGTH >> 1, WIDTH >> 1],
      );
    });
  }

  #fit() {
    const { clientWidth, clientHeight } = this.frame;
    const fits = Math.min(clientWidth / ACROSS, clientHeight / DOWN);
    this.painter = new Painter(this.canvas, Math.max(4, Math.floor(fits * devicePixelRatio)));
    this.canvas.style.width = `${this.canvas.width / devicePixelRatio}px`;
    this.#paint();
  }

  #point({ offsetX, offsetY }) {
    const cell = this.canvas.clientWidth / ACROSS;
    const [x, y] = [offsetX / cell - RIM, offsetY / cell - RIM];
    this.#aim([x, y - drop(this.scene?.height[this.#column([x, y])] ?? DEPTH)]);
  }

  #aim(pointer) {
    this.pointer = pointer;
    this.#paint();
  }

  #column([x, y]) {
    return clamp(Math.floor(x), 0, LENGTH - 1) * WIDTH + clamp(Math.floor(y), 0, WIDTH - 1);
  }

  /** The spoon whose middle is nearest to the pointer. */
  #spot() {
    return [LENGTH, WIDTH].map((side, i) => clamp(Math.round(this.pointer[i]) - 1, 0, side - 2));
  }

  show(scene) {
    this.scene = scene;
    this.frame.classList.toggle("stale", Boolean(scene.stale));
    redraw(this.helping, `${scene.took}`, () =>
      range(HELPING, (i) => (i < scene.took.length ? chip(scene.took[i]) : html("span"))),
    );
    const next = scene.played?.to ?? -1;
    const order = scene.order.slice(-PASSES_SHOWN);
    redraw(this.passes, `${order}/${next}`, () => [
      ...order.map((seat, i) =>
        html("span", { class: i === order.length - 1 ? "number holds" : "number" }, seat),
      ),
      html("span", { class: "number next" }, next < 0 ? "?" : next),
    ]);
    this.#paint();
  }

  #paint() {
    const { scene, painter, pointer } = this;
    if (!scene || !painter) return;
    const held = pointer && scene.spoonAt?.(...this.#spot());
    const spoon = held || scene.played;
    painter.tub(scene);
    if (spoon?.cells) painter.spoon(scene, spoon, spoon.cells.length ? SPOON_INK : FOUL_INK);
    if (scene.advised?.cells) painter.advice(scene, scene.advised);
    const [title, ...parts] = held ? this.#spoonful(held) : pointer ? this.#stack() : this.#key();
    write(this.probeTitle, title);
    redraw(this.probe, title + parts.map((part) => part.textContent), () => parts);
  }

  #spoonful({ at, cells }) {
    const flavors = cells.map((column) => this.scene.top[column]);
    const points = sum(flavors.map((flavor) => this.scene.points[flavor]));
    const words = cells.length ? counted(points, "point") : "Nothing that you can take";
    return [`Spoon at (${placeOf(at).join(", ")})`, ...flavors.map(chip), html("b", {}, words)];
  }

  /** The column under the pointer, top first. Only the truth shows what is covered. */
  #stack() {
    const { top, height, stacks } = this.scene;
    const column = this.#column(this.pointer);
    const cells = range(height[column], (depth) => {
      const covered = stacks ? flavorOf(stacks[column][height[column] - 1 - depth]) : -1;
      const flavor = depth ? covered : top[column];
      return flavor < 0 ? html("span", { class: "chip unknown" }, "?") : chip(flavor);
    });
    return [`Column (${placeOf(column).join(", ")}), ${height[column]} high`, ...cells];
  }

  #key() {
    const swatches = range(DEPTH, (depth) => {
      const height = DEPTH - depth;
      const style = `background: ${GROUND[height]}; color: ${inkOn(height)}`;
      return html("span", { class: "chip", style }, height);
    });
    return ["Layers left", ...swatches];
  }
}
