// Scenes for the table: from a replay's frames, and from the view that a human seat is sent.
// Bowls are counted through both helpings, from 0.

const FRUITS = [
  ["Apples", "#ee6a55"],
  ["Bananas", "#f6d743"],
  ["Cherries", "#b02548", "#fff"],
  ["Dates", "#946039", "#fff"],
  ["Elderberries", "#4a5aa8", "#fff"],
  ["Figs", "#8d4f96", "#fff"],
  ["Grapes", "#b9a0ee"],
  ["Honeydew", "#b5e6c4"],
  ["Ilama", "#62bfd0"],
  ["Jackfruit", "#f5a63c"],
  ["Kiwi", "#84b83e"],
  ["Lychee", "#f8b9c8"],
];

const worth = (bowl, points) => sum(bowl.map((pieces, fruit) => pieces * points[fruit]));
const together = (bowls) => FRUITS.map((_, fruit) => sum(bowls.map((bowl) => bowl[fruit])));
const toCome = (left) => `${counted(left, "more bowl")} will come in this helping`;

/** A bowl in words, the commonest fruit first. */
function contents(bowl) {
  const fruits = range(bowl.length).filter((fruit) => bowl[fruit]);
  fruits.sort((a, b) => bowl[b] - bowl[a]);
  const words = fruits.map((fruit) => `${figure(bowl[fruit])} × ${FRUITS[fruit][0]}`);
  return html("span", { class: "contents" }, words.join(", "));
}

function replayScene(reel, { move, focus, truth, shown }) {
  const size = reel.players.length;
  const [mover, now = 2 * size] = [reel.seat[move], reel.bowl[move]];
  const held = range(size, () => []);
  for (let bowl = 0; bowl < now; bowl++) held[reel.keepers[bowl]].push(bowl);

  const bowls = reel.bowls.map((pieces, bowl) => {
    const places = reel.places[bowl < size ? 0 : 1];
    const holder = bowl < now ? reel.keepers[bowl] : mover;
    const reached = bowl <= now && places[holder] >= places[focus];
    const keeper = bowl < now && (truth || holder === focus) ? holder : null;
    return { pieces: truth || reached ? pieces : null, reached, keeper };
  });

  const keeps = reel.keeps[move];
  const forced = shown && truth && !keeps && reel.bowl[move + 1] !== now;
  return {
    focus,
    mover: shown ? mover : null,
    now,
    bowls,
    points: reel.points[focus],
    whose: `seat ${focus}`,
    keeps: shown && keeps,
    deed: shown && [keeps ? "keeps the bowl" : "passes the bowl on", contents(reel.bowls[now])],
    advice: [keeps ? "pass it on" : "keep it"],
    aside: forced
      ? `It is the last to reach seat ${reel.keepers[now]}, who must keep it.`
      : shown
        ? `For this seat, ${toCome(reel.left[move])}.`
        : "",
    seat(seat) {
      if (!truth && seat !== focus) return { bowl: null, points: null, score: null, note: "" };
      const gains = held[seat].map((bowl) => reel.gains[bowl]);
      return {
        bowl: together(held[seat].map((bowl) => reel.bowls[bowl])),
        points: reel.points[seat],
        score: sum(gains),
        note: gains.length > 1 ? gains.map(figure).join(" + ") : "",
      };
    },
  };
}

function liveScene({ seat: you, size, points }, view) {
  const bowls = range(2 * size, () => ({ pieces: null, reached: false, keeper: null }));
  let now;
  for (const { helping, number, bowl } of view.seen) {
    now = helping * size + number;
    bowls[now] = {
      pieces: bowl,
      reached: true,
      keeper: view.kept[helping] === number ? you : null,
    };
  }
  const bowl = together(bowls.filter(({ keeper }) => keeper === you).map(({ pieces }) => pieces));
  return {
    focus: you,
    mover: you,
    now,
    bowls,
    points,
    whose: "you",
    question: ["Keep this bowl, or wait for a better one?", contents(view.bowl)],
    aside: `If you pass, ${toCome(view.left)}. You must keep the last.`,
    prompt: "",
    choices: [
      { label: "Keep", move: true, key: "K", main: true },
      { label: "Pass", move: false, key: "P" },
    ],
    seat: (seat) =>
      seat === you
        ? { bowl, points, score: worth(bowl, points), note: "" }
        : { bowl: null, points: null, score: null, note: "" },
  };
}

const game = {
  kinds: FRUITS.map(([name, color, ink = INK]) => ({ name, color, ink })),
  decimals: 0, // of a score
  pace: 1.5, // moves a second
  stage: (...parts) => new DiningTable(...parts),
  scene: replayScene,
  live: liveScene,
};
