// Scenes for the tub: from a replay's frames, and from the view that a human seat is sent.
// A column is numbered x * WIDTH + y.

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

/** The tub and the bowls as the frames say that some moves left them. */
function after(frames, moves) {
  const height = new Uint8Array(LENGTH * WIDTH).fill(DEPTH);
  const bowls = frames.points.map((points) => points.map(() => 0));
  const flavors = bowls[0].length;
  let took = [];
  for (let move = 0; move < moves; move++) {
    const { cells } = frames.moves[move];
    if (!cells) took = [];
    for (const column of cells ?? []) {
      height[column] = frames.level[move];
      took.push(flavorOf(frames.columns[column][height[column]]));
    }
    bowls[frames.seat[move]] = frames.bowl.subarray(move * flavors, (move + 1) * flavors);
  }
  const top = frames.columns.map((stack, column) => flavorOf(stack[height[column] - 1] ?? "."));
  return { height, top, bowls, took };
}

function replayScene(frames, { move, focus, truth, shown, coached }) {
  const size = frames.players.length;
  const turn = frames.turns.findLastIndex((start) => start <= move);
  const turns = frames.turns.length - 1;
  const seesAll = truth || shown;

  // Between its turns a seat has only the tub as it left it, and the bowls of finished turns.
  const now = after(frames, seesAll ? move : frames.turns[turn]);
  const held = frames.seat.subarray(0, move).lastIndexOf(focus);
  const tub = seesAll ? now : after(frames, held + 1);
  if (!seesAll && held < 0) tub.top.fill(-1);
  const hidden = held < 0 ? "It has not seen the tub yet." : "The tub is as it last saw it.";

  const words = ({ at, cells, to }, s) => {
    if (!cells) return [to < 0 ? `end${s} the game` : `pass${s && "es"} to seat ${to}`];
    const flavors = cells.map((column) => chip(now.top[column]));
    return [`scoop${s} `, ...flavors, ` at (${placeOf(at).join(", ")})`];
  };
  const [played, advised] = [shown && frames.moves[move], coached && frames.advice[move]];
  return {
    ...tub,
    took: now.took,
    stale: !seesAll,
    stacks: truth ? frames.columns : null,
    mover: frames.seat[move],
    order: frames.turns.slice(0, Math.min(turn + 1, turns)).map((start) => frames.seat[start]),
    played,
    advised: frames.differs[move] ? advised : null,
    deed: played && words(played, "s"),
    advice: advised && words(advised, ""),
    aside: turn === turns ? "" : `Turn ${turn + 1} of ${turns}. ${seesAll ? "" : hidden}`,
    seat(seat) {
      const known = truth || seat === focus;
      return {
        bowl: now.bowls[seat],
        points: known ? frames.points[seat] : null,
        score: truth ? frames.tenths[move * size + seat] / 10 : null,
        note: known ? `own ${figure(frames.own[move * size + seat])}` : "",
      };
    },
  };
}

function liveScene({ seat: you, points }, view) {
  const turns = [...view.turns, { seat: you }];
  const canScoop = /[^0]/.test(view.spoons);
  return {
    height: [...view.height].map((digit) => parseInt(digit, 16)),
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
      bowl: view.bowls[seat],
      points: seat === you ? points : null,
      score: null,
      note: seat === you ? `own ${figure(view.own)}` : "",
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
