// The replay viewer. It stands before a move: the stage shows the table, and the move to come.

const LOG_LINES = 40;
const PODIUM = 6;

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
    this.remarks = Map.groupBy(
      [...frames.logs, ...frames.faults].sort((a, b) => a.move - b.move),
      ({ seat }) => seat,
    );
    this.stage = game.stage($(".stage", room), frames.players, { pick });
    this.seats = new Seats(room, frames.players, pick);
    this.transport = new Transport(room, frames, () => this.draw());
    $(".setting", room).append(`${counted(frames.players.length, "player")} · ${frames.setting}`);
    $(".log", room).hidden = !this.remarks.size;
    $(".truth", room).onclick = () => this.set({ truth: true });
    $(".sight", room).onclick = () => this.set({ truth: false });
    $(".coach", room).onclick = () => this.set({ coach: !this.coach });
    const { signal } = this.#listening;
    document.addEventListener("keydown", (event) => this.#press(event), { signal });
    this.transport.go(move < 0 ? Infinity : move || 0);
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
    this.draw();
  }

  #press(event) {
    const { transport, frames } = this;
    const size = frames.players.length;
    const disputed = (move) => frames.differs[move] && [null, frames.seat[move]].includes(this.pinned);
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
      d: () => (this.set({ coach: true }), transport.seek(disputed)),
      f: () => transport.seek((move) => this.faults.has(move)),
      "?": () => $("#keys", this.room).togglePopover(),
    }[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  draw() {
    const { room, frames, focus, truth } = this;
    const { move, end } = this.transport;
    const mover = frames.seat[move];
    const shown = move < end && (truth || mover === focus);
    const coached = shown && this.coach;
    const scene = game.scene(frames, { move, focus, truth, shown, coached });
    this.stage.show(scene);
    this.seats.show(scene, focus);

    const who = (seat) => [
      html("span", { class: "number" }, seat),
      html("b", {}, frames.players[seat]),
      " ",
    ];
    const words = shown ? [...who(mover), ...scene.deed] : [...who(focus), "waits"];
    $(".say", room).replaceChildren(...(move < end ? words : ["The game is over"]));
    const fault = shown && this.faults.get(move)?.[0];
    const advice = frames.differs[move]
      ? ["★ The champion would ", ...(scene.advice || [])]
      : ["★ The champion would do the same"];
    $(".remark", room).replaceChildren(
      fault ? html("span", { class: "foul" }, `Fault (${fault.kind}): ${fault.message}`) : "",
      coached ? html("span", { class: "advice" }, ...advice) : "",
      fault || coached ? "" : html("span", {}, scene.aside),
    );

    write($(".sight", room), this.pinned === null ? "Mover’s view" : `Seat ${focus}’s view`);
    $(".truth", room).ariaPressed = truth;
    $(".sight", room).ariaPressed = !truth;
    $(".coach", room).ariaPressed = this.coach;
    room.classList.toggle("pinned", this.pinned !== null);
    this.#drawLog(move, focus);
    this.#drawFinal(move === end && truth, scene);
  }

  #drawLog(now, seat) {
    const said = (this.remarks.get(seat) ?? []).filter(({ move }) => move <= now);
    const lines = $(".log div", this.room);
    write($(".log h2", this.room), `Log of ${this.frames.players[seat]}`);
    redraw(lines, `${seat}/${said.length}/${said.at(-1)?.move === now}`, () =>
      said
        .slice(-LOG_LINES)
        .map(({ move, kind, text, trace, message }) =>
          html(
            "p",
            { class: `${move === now ? "now" : ""} ${kind ? "foul" : ""}` },
            html("small", {}, move),
            html("span", {}, (text ?? ((move === now && trace) || message)).trimEnd()),
          ),
        ),
    );
    if (said.length) lines.scrollTop = lines.lastChild.offsetTop;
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
          html("span", { class: "name" }, this.frames.players[seat]),
          html("small", {}, `seat ${seat}`),
          html("b", {}, scored(scores[seat])),
        ),
      ),
    );
  }
}
