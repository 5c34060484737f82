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
  const turns = frames.turns.length - 1;
  const seesAll = truth || shown;

  // Between its turns a seat learns nothing, so all is as it left it.
  const held = frames.seat.subarray(0, move).lastIndexOf(focus);
  const known = seesAll ? move : held + 1;
  const turn = frames.turns.findLastIndex((start) => start <= known);
  const now = after(frames, known);
  if (!seesAll && held < 0) now.top.fill(-1);
  const hidden = held < 0 ? "It has not seen the tub yet." : "All is as it last saw it.";

  const words = ({ at, cells, to }, s) => {
    if (!cells) return [to < 0 ? `end${s} the game` : `pass${s && "es"} to seat ${to}`];
    const flavors = cells.map((column) => chip(now.top[column]));
    return [`scoop${s} `, ...flavors, ` at (${placeOf(at).join(", ")})`];
  };
  const [played, advised] = [shown && frames.moves[move], coached && frames.advice[move]];
  return {
    ...now,
    stale: !seesAll,
    stacks: truth ? frames.columns : null,
    mover: seesAll ? frames.seat[move] : null,
    order: frames.turns
      .slice(0, seesAll || held >= 0 ? Math.min(turn + 1, turns) : 0)
      .map((start) => frames.seat[start]),
    played,
    advised: frames.differs[move] ? advised : null,
    deed: played && words(played, "s"),
    advice: advised && words(advised, ""),
    reason: !played.cells
      ? "since there is room"
      : frames.richer[move]
        ? "for more points a cell"
        : "to give way or to leave a better surface",
    aside: !seesAll ? hidden : turn === turns ? "" : `Turn ${turn + 1} of ${turns}.`,
    seat(seat) {
      const isOpen = truth || seat === focus;
      return {
        bowl: now.bowls[seat],
        points: isOpen ? frames.points[seat] : null,
        score: truth ? frames.tenths[move * size + seat] / 10 : null,
        note: isOpen ? `own ${figure(frames.own[move * size + seat])}` : "",
      };
    },
  };
}

function liveScene({ seat: you, points }, view) {
  const turns = [...view.turns, { seat: you }];
  const left = view.helpings - turns.filter(({ seat }) => seat === you).length;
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
    aside: left ? `You have ${counted(left, "more turn")} after this.` : "This is your last turn.",
    news: "",
    runsOn: true, // a turn's moves follow one another with no pause
    prompt: "Pass the tub to",
    choices: [
      ...view.eligible.map((seat) => ({
        label: seat === you ? "Yourself" : `Seat ${seat}`,
        answer: { move: { pass: seat } },
        kind: canScoop ? "" : "main",
      })),
      { label: "★ Champion: finish this turn", answer: { rest: "turn" }, kind: "aid" },
      { label: "★ Finish the game", answer: { rest: "game" }, kind: "aid" },
    ],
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
  rules: ({ size }) => [
    "Scoop the flavors that you like: your card shows each one’s points." +
      (size > 1 ? " Half of your score is your own points, and half is the others’ mean." : ""),
    "The spoon takes the highest cells of the four under it. Click, or use the arrows and Enter. " +
      `Take up to ${HELPING} cells a turn, then pass the tub on.`,
  ],
};
