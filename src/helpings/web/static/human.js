// A person's seat. The server holds the whole game, so a reload loses nothing.

const SETTLE = 500; // milliseconds for which a new turn takes no answer, as it is yet unseen
const SILENCE = 5000; // after which the server counts as gone

class Sitting {
  asked = null; // the number of the question that is open
  state = "";

  constructor(room, start) {
    const [say, remark, choices] = [".say", ".remark", ".choices"].map((part) => $(part, room));
    Object.assign(this, { room, start, say, remark, choices, cover: $(".cover") });
    const names = range(start.size, (seat) => (seat === start.seat ? "You" : `Seat ${seat}`));
    const placeCards = names.map((name, seat) => (seat === start.seat ? name : ""));
    this.stage = game.stage($(".stage", room), placeCards, {
      answer: (move) => this.answer({ move }),
    });
    this.seats = new Seats(room, names);
    this.whose = `Seat ${start.seat}${start.name === "human" ? "" : `: ${start.name}`}`;
    $(".setting", room).append(`${counted(start.size, "player")} · ${this.whose}`);
    $("h1", this.cover).append(this.whose);
    $("button", this.cover).onclick = () => this.#hide(false);
    this.#hide(start.shared);
    this.#explain();
    this.#showSeats({
      seat: (seat) => (seat === start.seat ? { ...UNKNOWN, ...this.#empty() } : UNKNOWN),
    });

    // The second click of a double click would land on whatever the first has brought.
    addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
    addEventListener("keydown", (event) => {
      if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      const choice = this.scene?.choices.find(({ key }) => key === event.key.toUpperCase());
      if (choice) this.answer(choice.answer);
    });
    this.keeper = navigator.serviceWorker?.register("keeper.js").catch(() => null);
    this.#listen().catch(() => this.#stop());
  }

  #empty() {
    return { points: this.start.points, bowl: this.start.points.map(() => 0) };
  }

  #explain() {
    const rules = html(
      "section",
      { class: "rules" },
      ...game.rules(this.start).map((text) => html("p", {}, text)),
    );
    $("aside", this.room).prepend(rules);
    $(".explain", this.room).onclick = ({ target }) => {
      rules.hidden = !rules.hidden;
      target.ariaPressed = !rules.hidden;
    };
  }

  #hide(hidden) {
    this.cover.hidden = !hidden;
    this.room.inert = hidden;
    this.room.style.visibility = hidden ? "hidden" : "";
  }

  async #listen() {
    while (true) {
      const signal = AbortSignal.timeout(SILENCE);
      const news = await (await fetch(`news?known=${this.state}`, { signal })).json();
      if (news.state === "over") return this.#finish();
      if (news.state === "stopped") return this.#stop();
      if (news.state !== this.state) this.#show(news);
      this.state = news.state;
    }
  }

  #show({ state, asked, view }) {
    const waits = state === "waiting";
    if (view) {
      this.scene = game.live(this.start, view);
      this.stage.show(this.scene);
      this.#showSeats(this.scene);
    }
    const words = waits ? "Waiting for the others…" : "It is your turn.";
    write($("p", this.cover), words);
    $("button", this.cover).hidden = waits;
    document.title = `${this.whose}${waits ? "" : " · your turn"}`;
    this.room.classList.toggle("waiting", waits);
    if (waits) {
      if (this.start.shared) this.#hide(true);
      this.turn = null;
      return this.#tell([words], []);
    }
    const { question, aside, news, prompt, choices } = this.scene;
    this.#tell(question, [html("span", {}, aside), html("span", { class: "news" }, news)]);
    this.choices.append(prompt, ...choices.map((choice) => this.#button(choice)));
    this.#ask(null);
    const isSudden = this.state && (view.turn !== this.turn || !this.scene.runsOn);
    this.turn = view.turn;
    this.settling = setTimeout(() => this.#ask(asked), isSudden ? SETTLE : 0);
  }

  #showSeats(scene) {
    const { seats, start } = this;
    seats.show(scene, start.seat);
    seats.rows.forEach((row, seat) => {
      row.hidden = seat === start.seat ? !seats.card.hidden : !scene.seat(seat).bowl;
    });
  }

  /** Put up words, with no question open. */
  #tell(headline, remarks) {
    clearTimeout(this.settling);
    this.say.replaceChildren(...headline);
    this.remark.replaceChildren(...remarks);
    this.choices.replaceChildren();
    this.#ask(null);
  }

  #ask(number) {
    this.asked = number;
    this.room.ariaBusy = number === null;
    if (number !== null) this.room.dataset.asked = number;
    for (const button of this.choices.children) button.disabled = number === null;
  }

  #button({ label, answer, key, kind = "" }) {
    const attributes = { class: kind, onclick: () => this.answer(answer) };
    return html("button", attributes, label, key ? html("kbd", { "aria-hidden": true }, key) : "");
  }

  async answer(answer) {
    const { asked, state } = this;
    if (asked === null || this.room.inert) return;
    this.#ask(null);
    try {
      const reply = await fetch("move", {
        method: "POST",
        body: JSON.stringify({ asked, ...answer }),
      });
      const { refusal } = await reply.json();
      if (!refusal) return;
      this.remark.replaceChildren(html("span", { class: "foul" }, refusal));
      if (state === this.state) this.#ask(asked);
    } catch {
      this.#stop();
    }
  }

  /** The same address now holds the replay. */
  async #finish() {
    if (await this.keeper) {
      await navigator.serviceWorker.ready;
      await (await caches.open("endings")).add("./");
    }
    location.reload();
  }

  #stop() {
    const hint = "The helpings command has ended or does not answer. If it still runs, reload.";
    this.#tell(["The game has stopped"], [html("span", { class: "foul" }, hint)]);
    this.room.classList.add("waiting");
    write($("p", this.cover), `The game has stopped. ${hint}`);
    $("button", this.cover).hidden = true;
    document.title = this.whose;
  }
}
