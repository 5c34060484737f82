// The tub on a canvas, seen from above and a little in front. Lengths are in cells.

const RIM = 0.3;
const SCOOP = 0.3; // the radius of the flavor on a column
const DROP = 0.44 / DEPTH; // how far down the picture a cell sits for each layer of depth
const [ACROSS, DOWN] = [LENGTH + 2 * RIM, WIDTH + 2 * RIM + 0.3]; // the lowest row needs the room
const CARTON = "#b7d3d6";
const [SPOON_INK, COACH_INK, FOUL_INK] = ["#1f62c4", "#06765a", "#c02f2a"];

// By height. The ground shows depth and the scoop on it shows flavor, so neither muddies the other.
const SHADES = "#1d1619 #3a2a28 #564037 #755a49 #96785f #b6997b #d3bb9d #ebdcc3 #fffaef".split(" ");
const GROUND = range(
  DEPTH + 1,
  (height) => SHADES[Math.round((height / DEPTH) * (SHADES.length - 1))],
);
const inkOn = (height) => (height > DEPTH / 2 ? "#3a2a28" : "#fffaef");

const drop = (height) => (DEPTH - height) * DROP;

class Painter {
  #tiles = new Map();

  constructor(canvas, cell) {
    canvas.width = Math.round(ACROSS * cell);
    canvas.height = Math.round(DOWN * cell);
    Object.assign(this, { cell, pen: canvas.getContext("2d") });
    this.font = getComputedStyle(canvas).fontFamily;
  }

  /** A column's top, drawn once for each flavor and height. */
  #tile(flavor, height) {
    const key = `${flavor}/${height}`;
    if (this.#tiles.has(key)) return this.#tiles.get(key);
    const { cell } = this;
    const tile = html("canvas", { width: cell, height: cell });
    const pen = tile.getContext("2d");
    pen.fillStyle = GROUND[height];
    pen.fillRect(0, 0, cell, cell);
    pen.textAlign = "center";
    if (flavor >= 0) {
      pen.arc(0.5 * cell, 0.5 * cell, SCOOP * cell, 0, 2 * Math.PI);
      Object.assign(pen, { strokeStyle: "#2a211b40", lineWidth: 0.05 * cell }).stroke();
      Object.assign(pen, { fillStyle: game.kinds[flavor].color }).fill();
      Object.assign(pen, {
        fillStyle: game.kinds[flavor].ink,
        font: `600 ${0.38 * cell}px ${this.font}`,
      });
      pen.fillText(letter(flavor), 0.5 * cell, 0.635 * cell);
    }
    this.#tiles.set(key, tile);
    return tile;
  }

  tub({ top, height }) {
    const { pen, cell } = this;
    const edge = Math.round(RIM * cell);
    pen.reset();
    pen.setTransform(cell, 0, 0, cell, edge, edge);
    pen.fillStyle = "#7d9ca1";
    pen.fillRect(0, 0, LENGTH, WIDTH);
    for (let y = 0; y < WIDTH; y++) {
      for (let x = 0; x < LENGTH; x++) {
        const column = x * WIDTH + y;
        const level = height[column];
        const down = y + Math.round(drop(level) * cell) / cell;
        pen.drawImage(this.#tile(top[column], level), x, down, 1, 1);
        pen.fillStyle = y < WIDTH - 1 ? GROUND[Math.max(level - (DEPTH >> 1), 0)] : CARTON;
        pen.fillRect(x, down + 1, 1, 0.5); // its front, as far as the next row leaves it bare
        const wall = (x ? height[column - WIDTH] : DEPTH) - level;
        pen.fillStyle = "#1d161950";
        if (wall > 0) pen.fillRect(x, down, Math.min(0.03 + 0.04 * wall, 0.2), 1);
      }
    }
    this.#box(-RIM, -RIM, ACROSS, DOWN, 0);
    pen.roundRect(0, 0, LENGTH, DOWN - 2 * RIM, 0.32);
    Object.assign(pen, { fillStyle: CARTON }).fill("evenodd");
  }

  /** The spoon's square, with a ring on each cell that it takes. */
  spoon({ height }, { at, cells }, color) {
    const { pen } = this;
    const [x, y] = this.#corner(height, at);
    pen.beginPath(); // the handle runs between two rows, where it hides no flavor
    const side = x > LENGTH - 5 ? -1 : 1;
    pen.moveTo(x + 1 + 1.1 * side, y + 1);
    pen.lineTo(x + 1 + 2.9 * side, y + 1);
    this.#stroke(color, 0.24);
    this.#box(x - 0.04, y - 0.04, 2.08, 2.08, 0.5);
    this.#stroke(color, 0.13);
    for (const column of cells) {
      const [i, j] = placeOf(column);
      this.#box(i + 0.11, j + drop(height[column]) + 0.11, 0.78, 0.78, 0.39);
      Object.assign(pen, { strokeStyle: color, lineWidth: 0.17 }).stroke();
    }
  }

  /** Where the coach would put the spoon. */
  advice({ height }, { at }) {
    const { pen } = this;
    const [x, y] = this.#corner(height, at);
    this.#box(x - 0.04, y - 0.04, 2.08, 2.08, 0.5);
    this.#stroke(COACH_INK, 0.13);
    this.#box(x - 0.33, y - 0.33, 0.7, 0.7, 0.35);
    this.#stroke(COACH_INK, 0.01);
    pen.fillStyle = COACH_INK;
    pen.fill();
    pen.beginPath();
    for (let point = 0; point < 5; point++) {
      const angle = 0.8 * Math.PI * point;
      pen.lineTo(x + 0.02 + 0.26 * Math.sin(angle), y + 0.03 - 0.26 * Math.cos(angle));
    }
    pen.fillStyle = "#fff";
    pen.fill();
  }

  #corner(height, at) {
    const [x, y] = placeOf(at);
    return [x, y + drop(Math.max(...CORNERS.map((step) => height[at + step])))];
  }

  #box(...shape) {
    this.pen.beginPath();
    this.pen.roundRect(...shape);
  }

  /** A line with a white edge, which shows on light cells and dark ones alike. */
  #stroke(color, width) {
    for (const [strokeStyle, lineWidth] of [
      ["#fff", width + 0.09],
      [color, width],
    ]) {
      Object.assign(this.pen, { strokeStyle, lineWidth, lineCap: "round" }).stroke();
    }
  }
}
