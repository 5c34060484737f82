// Scenes for the tub: from a replay's frames, and from the view that a human seat is sent.
// A column is numbered x * WIDTH + y.

const [LENGTH, WIDTH, DEPTH, HELPING] = [24, 15, 8, 24];
const CORNERS = [0, 1, WIDTH, WIDTH + 1];

const FLAVORS = [
  ["#fb8f9c"],
  ["#fbdc62"],
  ["#74d3ad"],
  ["#92b8fa"],
  ["#c23d62", "#fff"],
  ["#c5a0f5"],
  ["#b9de6c"],
  ["#35598f", "#fff"],
  ["#ffab63"],
  ["#74d6ec"],
  ["#f7a8e0"],
  ["#bcbec4"],
];

const flavorOf = (symbol) => (symbol === "." ? -1 : symbol.charCodeAt(0) - 65);
const placeOf = (column) => [Math.floor(column / WIDTH), column % WIDTH];

/** The tub and the bowls after some moves. */
function after(reel, moves) {
  const height = new Uint8Array(LENGTH * WIDTH).fill(DEPTH);
  const bowls = reel.points.map((points) => points.map(() => 0));
  let took = [];
  for (let move = 0; move < moves; move++) {
    const { cells } = reel.moves[move];
    if (!cells) took = [];
    for (const column of cells ?? []) {
      const flavor = flavorOf(reel.columns[column][--height[column]]);
      bowls[reel.seat[move]][flavor]++;
      took.push(flavor);
    }
  }
  const top = reel.columns.map((stack, column) => flavorOf(stack[height[column] - 1] ?? "."));
  return { height, top, bowls, took };
}

function replayScene(reel, { move, focus, truth, shown, coached }) {
  const size = reel.players.length;
  const turn = reel.turns.findLastIndex((start) => start <= move);
  const turns = reel.turns.length - 1;
  const seesAll = truth || shown;

  // Between its turns a seat has only the tub as it left it, and the bowls of finished turns.
  const now = after(reel, seesAll ? move : reel.turns[turn]);
  const held = reel.seat.subarray(0, move).lastIndexOf(focus);
  const tub = seesAll ? now : after(reel, held + 1);
  if (!seesAll && held < 0) tub.top.fill(-1);
  const hidden = held < 0 ? "It has not seen the tub yet." : "The tub is as it last saw it.";

  const words = ({ at, cells, to }, s) => {
    if (!cells) return [to < 0 ? `end${s} the game` : `pass${s && "es"} to seat ${to}`];
    const flavors = cells.map((column) => chip(now.top[column]));
    return [`scoop${s} `, ...flavors, ` at (${placeOf(at).join(", ")})`];
  };
  const [played, advised] = [shown && reel.moves[move], coached && reel.advice[move]];
  return {
    ...tub,
    took: now.took,
    stale: !seesAll,
    stacks: truth ? reel.columns : null,
    mover: reel.seat[move],
    order: reel.turns.slice(0, Math.min(turn + 1, turns)).map((start) => reel.seat[start]),
    played,
    advised: reel.differs[move] ? advised : null,
    deed: played && words(played, "s"),
    advice: advised && words(advised, ""),
    aside: turn === turns ? "" : `Turn ${turn + 1} of ${turns}. ${seesAll ? "" : hidden}`,
    seat(seat) {
      const known = truth || seat === focus;
      return {
        bowl: now.bowls[seat],
        points: known ? reel.points[seat] : null,
        score: truth ? reel.tenths[move * size + seat] / 10 : null,
        note: known ? `own ${figure(reel.own[move * size + seat])}` : "",
      };
    },
  };
}

function liveScene({ seat: you, size, points }, view) {
  const turns = [...view.turns, { seat: you, took: view.took }];
  const bowls = range(size, () => points.map(() => 0));
  for (const { seat, took } of turns) took.forEach((n, flavor) => (bowls[seat][flavor] += n));
  const canScoop = /[^0]/.test(view.spoons);
  return {
    height: [...view.height].map(Number),
    top: [...view.top].map(flavorOf),
    took: view.took.flatMap((count, flavor) => range(count, () => flavor)),
    mover: you,
    order: turns.map(({ seat }) => seat),
    points,
    spoonAt(x, y) {
      const mask = parseInt(view.spoons[x * (WIDTH - 1) + y], 16);
      const at = x * WIDTH + y;
      return { at, cells: CORNERS.filter((_, bit) => (mask >> bit) & 1).map((step) => at + step) };
    },
    question: canScoop
      ? ["Your turn: room for ", counted(view.room, "more cell")]
      : ["No more will fit: pass the tub on"],
    aside: `Turn ${turns.length}. Click to scoop, or use the arrow keys and Enter.`,
    prompt: "Pass the tub to",
    choices: view.eligible.map((seat) => ({
      label: seat === you ? "Yourself" : `Seat ${seat}`,
      move: { pass: seat },
      main: !canScoop,
    })),
    seat: (seat) => ({
      bowl: bowls[seat],
      points: seat === you ? points : null,
      score: null,
      note: seat === you ? `own ${figure(sum(points.map((p, f) => p * bowls[you][f])))}` : "",
    }),
  };
}

const game = {
  kinds: FLAVORS.map(([color, ink = INK], i) => ({ name: `Flavor ${i}`, color, ink })),
  decimals: 1, // of a score
  pace: 5, // moves a second
  stage: (...parts) => new Tub(...parts),
  scene: replayScene,
  live: liveScene,
};
