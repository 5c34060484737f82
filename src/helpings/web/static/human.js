// A person's seat. The server holds the whole game, so a reload loses nothing.

function sit(room, start) {
  const names = range(start.size, (seat) => (seat === start.seat ? "You" : `Seat ${seat}`));
  const [say, remark, choices] = [".say", ".remark", ".choices"].map((part) => $(part, room));
  const placeCards = names.map((name, seat) => (seat === start.seat ? name : ""));
  const stage = game.stage($(".stage", room), placeCards, { answer });
  const seats = new Seats(room, names);
  let asked = null; // the number of the question that is open
  let offered = [];

  $(".setting", room).append(`${counted(start.size, "player")} · you have seat ${start.seat}`);
  document.onkeydown = (event) => {
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const choice = offered.find(({ key }) => key === event.key.toUpperCase());
    if (choice) answer(choice.move);
  };
  listen().catch(lost);

  function ask(number) {
    asked = number;
    room.ariaBusy = number === null;
  }

  async function listen() {
    ask(null);
    const slow = setTimeout(() => say.replaceChildren("Waiting for the others…"), 300);
    let news;
    try {
      do news = await (await fetch("news")).json();
      while (!news.view && !news.over);
    } finally {
      clearTimeout(slow);
    }
    if (news.over) return location.reload(); // the same address now holds the replay
    const scene = game.live(start, news.view);
    stage.show(scene);
    seats.show(scene, start.seat);
    seats.rows.forEach((row, seat) => {
      row.hidden = seat === start.seat ? !seats.card.hidden : !scene.seat(seat).bowl;
    });
    say.replaceChildren(...scene.question);
    remark.replaceChildren(html("span", {}, scene.aside));
    offered = scene.choices;
    redraw(choices, JSON.stringify(offered), () => [scene.prompt, ...offered.map(button)]);
    room.dataset.asked = news.asked;
    ask(news.asked);
  }

  function button({ label, move, key, main }) {
    const attributes = { class: main ? "main" : "", onclick: () => answer(move) };
    return html("button", attributes, label, key ? html("kbd", { "aria-hidden": true }, key) : "");
  }

  async function answer(move) {
    if (asked === null) return;
    const body = { asked, move };
    ask(null);
    try {
      const reply = await fetch("move", { method: "POST", body: JSON.stringify(body) });
      const { refusal } = await reply.json();
      if (!refusal) return await listen();
      remark.replaceChildren(html("span", { class: "foul" }, refusal));
      ask(body.asked);
    } catch (error) {
      lost(error);
    }
  }

  function lost(error) {
    say.replaceChildren("The game has stopped");
    const hint = `If helpings is still running, reload to carry on. (${error.message})`;
    remark.replaceChildren(html("span", { class: "foul" }, hint));
  }
}
