// Scenes for the table: from a replay's frames, and from the view that a human seat is sent.
// Bowls are counted through both helpings, from 0.

const COLORS = [
  ["#ee6a55"],
  ["#f6d743"],
  ["#b02548", "#fff"],
  ["#946039", "#fff"],
  ["#4a5aa8", "#fff"],
  ["#8d4f96", "#fff"],
  ["#b9a0ee"],
  ["#b5e6c4"],
  ["#62bfd0"],
  ["#f5a63c"],
  ["#84b83e"],
  ["#f8b9c8"],
];

const UNSEEN = { pieces: null, worth: null, reached: false, keeper: null };

const together = (bowls) => NAMES.map((_, fruit) => sum(bowls.map((bowl) => bowl[fruit])));
const toCome = (left) => `${counted(left, "more bowl")} will come in this helping`;

/** A bowl in words, the commonest fruit first. */
function contents(bowl) {
  const fruits = range(bowl.length).filter((fruit) => bowl[fruit]);
  fruits.sort((a, b) => bowl[b] - bowl[a]);
  const words = fruits.map((fruit) => `${figure(bowl[fruit])}\u00a0×\u00a0${NAMES[fruit]}`);
  return html("span", { class: "contents" }, words.join(", "));
}

/** What a bowl is worth to a seat. The figures come as bytes: one, two or four for each. */
function worthTo(frames, seat, bowl) {
  if (typeof frames.worths === "string") {
    const { buffer, length } = bytesOf(frames.worths);
    const each = length / (frames.players.length * frames.bowls.length);
    frames.worths = new { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array }[each](buffer);
  }
  return frames.worths[seat * frames.bowls.length + bowl];
}

/** The bowls before `now` that went to a diner who had no choice. */
function forcedBowls(frames, now) {
  frames.chosen ??= new Set(frames.bowl.filter((_, move) => frames.keeps[move]));
  return range(now).filter((bowl) => !frames.chosen.has(bowl));
}

function hadToKeep(who, size, bowl, pieces, worth) {
  const which = `bowl ${(bowl % size) + 1} of the ${bowl < size ? "first" : "second"} helping`;
  const words = `${who} had to keep ${which}, the last to come by: ${counted(worth, "point")}`;
  return html("span", {}, words, contents(pieces));
}

function replayScene(frames, { move, focus, truth, shown, pinned }) {
  const size = frames.players.length;
  const [mover, now = 2 * size] = [frames.seat[move], frames.bowl[move]];
  const held = range(size, () => []);
  for (let bowl = 0; bowl < now; bowl++) held[frames.keepers[bowl]].push(bowl);

  const bowls = frames.bowls.map((pieces, bowl) => {
    const places = frames.places[bowl < size ? 0 : 1];
    const holder = bowl < now ? frames.keepers[bowl] : mover;
    const reached = bowl <= now && places[holder] >= places[focus];
    const keeper = bowl < now && (truth || holder === focus) ? holder : null;
    if (!truth && !reached) return UNSEEN;
    return { pieces, worth: worthTo(frames, focus, bowl), reached, keeper };
  });

  const keeps = frames.keeps[move];
  const isRecent = (bowl) => bowl >= (frames.bowl[move - 1] ?? 0);
  const isRecalled = (bowl) => now === 2 * size && frames.keepers[bowl] === pinned;
  const forced = forcedBowls(frames, now).filter(
    (bowl) => (isRecent(bowl) || isRecalled(bowl)) && (truth || frames.keepers[bowl] === focus),
  );
  return {
    focus,
    mover: shown ? mover : null,
    now,
    bowls,
    whose: `seat ${focus}`,
    keeps: shown && keeps,
    deed: shown && [keeps ? "keeps the bowl" : "passes the bowl on", contents(frames.bowls[now])],
    advice: [keeps === frames.differs[move] ? "pass it on" : "keep it"],
    reason: `as waiting is worth ${figure(frames.waiting[move] / 10)}`,
    aside: shown ? `For this seat, ${toCome(frames.left[move])}.` : "",
    news: forced.map((bowl) => {
      const seat = frames.keepers[bowl];
      return hadToKeep(`Seat ${seat}`, size, bowl, frames.bowls[bowl], worthTo(frames, seat, bowl));
    }),
    seat(seat) {
      if (!truth && seat !== focus) return UNKNOWN;
      const gains = held[seat].map((bowl) => worthTo(frames, seat, bowl));
      return {
        bowl: together(held[seat].map((bowl) => frames.bowls[bowl])),
        points: frames.points[seat],
        score: sum(gains),
        note: gains.length > 1 ? gains.map(figure).join(" + ") : "",
      };
    },
  };
}

function liveScene({ seat: you, size, points }, view) {
  const bowls = range(2 * size, () => UNSEEN);
  let now;
  for (const [i, { helping, number, bowl }] of view.seen.entries()) {
    now = helping * size + number;
    bowls[now] = {
      pieces: bowl,
      worth: view.worths[i],
      reached: true,
      keeper: view.kept[helping] === number ? you : null,
    };
  }
  const [first] = view.kept;
  const bowl = together(bowls.filter(({ keeper }) => keeper === you).map(({ pieces }) => pieces));
  return {
    focus: you,
    mover: you,
    now,
    bowls,
    whose: "you",
    question: ["Keep this bowl, or wait for a better one?", contents(view.bowl)],
    aside: `If you pass, ${toCome(view.left)}. You must keep the last.`,
    news: view.forced ? hadToKeep("You", size, first, bowls[first].pieces, bowls[first].worth) : "",
    prompt: "",
    choices: [
      { label: "Keep", answer: { move: true }, key: "K", kind: "main" },
      { label: "Pass", answer: { move: false }, key: "P" },
      { label: "★ Champion: finish this helping", answer: { rest: "turn" }, kind: "aid" },
      { label: "★ Finish the game", answer: { rest: "game" }, kind: "aid" },
    ],
    seat: (seat) => (seat === you ? { bowl, points, score: view.score, note: "" } : UNKNOWN),
  };
}

const game = {
  kinds: COLORS.map(([color, ink = INK], i) => ({ name: NAMES[i], color, ink })),
  decimals: 0, // of a score
  pace: 1.5, // moves a second
  stage: (...parts) => new DiningTable(...parts),
  scene: replayScene,
  live: liveScene,
  rules({ seat, size }) {
    const chances = (count) =>
      count > 1
        ? `${figure(count)} bowls can reach you`
        : "you must take the one bowl that is left";
    return [
      "Keep the bowls that are worth most to you: your card shows each fruit’s points. " +
        "A bowl that you pass is gone.",
      `There are two helpings, and you keep one bowl in each. In the first, ${chances(size - seat)}. ` +
        `The second goes round the other way, so ${chances(seat + 1)}.`,
    ];
  },
};
