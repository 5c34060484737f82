// The replay viewer. It stands before a move: the stage shows the table, and the move to come.

const LOG_LINES = 40;
const PODIUM = 6;
const COSTLY = 12; // moves that the coach marks

function watch(screen, frames, opening) {
  screen.replaceChildren($("#viewer").content.cloneNode(true));
  return new Viewer($(".room", screen), frames, opening);
}

class Viewer {
  truth = true;
  coach = false;
  #listening = new AbortController();

  /** It opens where the address says, or else at `opening`. A move of -1 is the end. */
  constructor(room, frames, opening) {
    const [seat, move] = ["seat", "move"].map((key) => parseInt(address.get(key) ?? opening[key]));
    Object.assign(this, { room, frames, pinned: seat in frames.players ? seat : null });
    const pick = (seat) => this.set({ pinned: seat === this.pinned ? null : seat });
    this.faults = Map.groupBy(frames.faults, ({ move }) => move);
    this.forfeits = frames.faults.filter(({ kind }) => kind === "forfeit");
    this.logs = Map.groupBy(frames.logs, ({ seat }) => seat);
    this.stage = game.stage($(".stage", room), frames.players, { pick });
    this.seats = new Seats(room, frames.players, pick);
    this.transport = new Transport(room, frames, () => this.draw());
    $(".setting", room).append(`${counted(frames.players.length, "player")} · ${frames.setting}`);
    $(".log", room).hidden = !this.logs.size;
    $(".truth", room).onclick = () => this.set({ truth: true });
    $(".sight", room).onclick = () => this.set({ truth: false });
    $(".coach", room).onclick = () => this.set({ coach: !this.coach });
    $(".costly", room).onclick = () => this.#nextCostly();
    const { signal } = this.#listening;
    document.addEventListener("keydown", (event) => this.#press(event), { signal });
    // After a click, Space should play the game and not press the button again.
    room.onclick = ({ detail, target }) => detail && target.closest("button") && this.#takeKeys();
    this.#mark();
    this.transport.go(move < 0 ? Infinity : move || 0);
    if (!FRAMED) this.#takeKeys();
  }

  close() {
    this.#listening.abort();
    this.transport.pause();
    clearTimeout(this.noting);
    this.room.remove();
  }

  get focus() {
    const { move, end } = this.transport;
    return this.pinned ?? this.frames.seat[Math.min(move, end - 1)] ?? 0;
  }

  set(changes) {
    Object.assign(this, changes);
    this.#mark();
    this.draw();
  }

  #takeKeys() {
    this.room.focus({ preventScroll: true });
  }

  /** The fault for which the referee made a move, if it did. */
  #faultAt(move) {
    const isOut = (forfeit) => forfeit.seat === this.frames.seat[move] && forfeit.move < move;
    return this.faults.get(move)?.[0] ?? this.forfeits.find(isOut);
  }

  /** Choose the faults and the costly moves that the scrubber shows. */
  #mark() {
    const { frames, pinned, truth } = this;
    const isMine = (move) => pinned === null || frames.seat[move] === pinned;
    this.faulted = [...this.faults.keys()].filter((move) => truth || isMine(move));
    this.costly = range(this.coach ? frames.seat.length : 0)
      .filter((move) => frames.costs[move] && isMine(move) && !this.#faultAt(move))
      .sort((a, b) => frames.costs[b] - frames.costs[a])
      .slice(0, COSTLY);
    this.transport.mark([
      ...this.faulted.map((move) => [move, "fault", this.faults.get(move)[0].kind]),
      ...this.costly.map((move) => [move, "cost", `costs ${figure(frames.costs[move] / 10)}`]),
    ]);
  }

  #nextCostly() {
    this.set({ coach: true });
    this.transport.seek(this.costly);
  }

  #nextFault() {
    this.transport.seek(this.faulted);
    const fault = this.faults.get(this.transport.move)?.[0];
    if (fault && this.truth && this.pinned !== null) this.set({ pinned: fault.seat });
  }

  #press(event) {
    const { transport, frames } = this;
    const { key, target } = event;
    const size = frames.players.length;
    const action = {
      " ": () => transport.toggle(),
      arrowleft: () => transport.step(-1),
      arrowright: () => transport.step(1),
      arrowup: () => transport.turn(-1),
      arrowdown: () => transport.turn(1),
      home: () => transport.go(0),
      end: () => transport.go(transport.end),
      "-": () => transport.hasten(-1),
      "+": () => transport.hasten(1),
      "=": () => transport.hasten(1),
      "[": () => this.set({ pinned: (this.focus + size - 1) % size }),
      "]": () => this.set({ pinned: (this.focus + 1) % size }),
      m: () => this.set({ pinned: null }),
      v: () => this.set({ truth: !this.truth }),
      c: () => this.set({ coach: !this.coach }),
      d: () => this.#nextCostly(),
      f: () => this.#nextFault(),
      "?": () => $("#keys", this.room).togglePopover(),
    }[key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    const owners = key === " " ? "button, summary, select, .text" : key[1] && "select, .text";
    if (owners && target.closest?.(owners)) return;
    event.preventDefault();
    action();
  }

  draw() {
    const { room, frames, focus, truth } = this;
    const { move, end } = this.transport;
    const shown = move < end && (truth || frames.seat[move] === focus);
    const coached = shown && this.coach;
    const fault = shown && this.#faultAt(move);
    const scene = game.scene(frames, { move, focus, truth, shown, coached, pinned: this.pinned });
    this.stage.show(scene);
    this.seats.show(scene, focus);
    this.#drawCaption(scene, shown, coached, fault);

    write($(".sight", room), this.pinned === null ? "Mover’s view" : `Seat ${focus}’s view`);
    $(".truth", room).ariaPressed = truth;
    $(".sight", room).ariaPressed = !truth;
    $(".coach", room).ariaPressed = this.coach;
    room.classList.toggle("pinned", this.pinned !== null);
    this.#drawLog(move, focus);
    this.#drawFault(fault?.move === move && fault.message && !this.transport.playing && fault);
    this.#drawFinal(move === end && truth, scene);
    this.#note();
  }

  /** Put the position in the address. Browsers allow that only so many times a second. */
  #note() {
    this.noting ??= setTimeout(() => {
      this.noting = null;
      address.set({ move: this.transport.move, seat: this.pinned });
    }, 350);
  }

  #drawCaption(scene, shown, coached, fault) {
    const { room, frames, focus } = this;
    const { move, end } = this.transport;
    const who = (seat) => [
      html("span", { class: "number" }, seat),
      html("bdi", {}, frames.players[seat]),
      " ",
    ];
    const why = fault?.kind === "forfeit" ? "has forfeited" : "made a fault";
    const deed = fault ? [`${why}, so the referee `, ...scene.deed] : scene.deed;
    const words = shown ? [...who(frames.seat[move]), ...deed] : [...who(focus), "waits"];
    $(".say", room).replaceChildren(...(move < end ? words : ["The game is over"]));

    const cost = frames.costs[move] / 10;
    const worth = cost
      ? `, ${scene.reason}: about ${counted(cost, "point")} better`
      : ", which is about as good";
    const agrees = !(frames.differs[move] || fault);
    const advice = !coached ? [] : agrees ? ["do the same"] : [...scene.advice, fault ? "" : worth];
    $(".remark", room).replaceChildren(
      fault && fault.move === move ? html("span", { class: "foul" }, `Fault: ${fault.kind}`) : "",
      coached ? html("span", { class: "advice" }, "★ The champion would ", ...advice) : "",
      coached ? "" : html("span", {}, scene.aside),
      html("span", { class: "news" }, ...(scene.news ?? [])),
    );
  }

  #drawLog(now, seat) {
    const said = (this.logs.get(seat) ?? []).filter(({ move }) => move <= now);
    const lines = $(".log div", this.room);
    write($(".log h2", this.room), `Log of ${this.frames.players[seat]}`);
    redraw(lines, `${seat}/${said.length}/${said.at(-1)?.move === now}`, () =>
      said
        .slice(-LOG_LINES)
        .map(({ move, text }) =>
          html(
            "p",
            { class: move === now ? "now" : "" },
            html("small", {}, move),
            html("span", {}, text.trimEnd()),
          ),
        ),
    );
    if (said.length) lines.scrollTop = lines.lastChild.offsetTop;
  }

  /** What went wrong, where, and what the player said just before, all in one place. */
  #drawFault(fault) {
    const card = $(".mishap", this.room);
    card.hidden = !fault;
    if (!fault) return;
    const { seat, move, place, message, trace } = fault;
    const log = this.logs.get(seat)?.find((entry) => entry.move === move)?.text;
    const part = (title, text) =>
      text
        ? [html("h2", {}, title), html("pre", { class: "text", tabindex: 0 }, text.trimEnd())]
        : [];
    redraw(card, move, () => [
      html("summary", { class: "foul" }, place ? `${place}: ${message}` : message),
      ...part("Traceback", trace),
      ...part("Its log for this move", log),
    ]);
    for (const text of card.querySelectorAll("pre")) text.scrollTop = text.scrollHeight;
  }

  #drawFinal(over, scene) {
    const list = $(".final", this.room);
    list.hidden = !over;
    if (!over) return;
    const scores = this.frames.players.map((_, seat) => scene.seat(seat).score);
    const order = range(scores.length).sort((a, b) => scores[b] - scores[a]);
    const listed = order.filter((seat, place) => place < PODIUM || seat === this.pinned);
    list.replaceChildren(
      ...listed.map((seat) =>
        html(
          "li",
          { class: seat === this.pinned ? "focus" : "" },
          html("small", {}, `${1 + scores.filter((score) => score > scores[seat]).length}.`),
          html("bdi", {}, this.frames.players[seat]),
          html("small", {}, `seat ${seat}`),
          html("b", {}, scored(scores[seat])),
        ),
      ),
    );
  }
}
