// Where a replay stands: play, pause, speed, steps and the scrubber.

const MARKS = 200; // moves closer together than one part in this many share a mark
const LONGEST = 900; // seconds; a game with very many moves plays faster to fit

class Transport {
  playing = false;

  constructor(room, frames, moved) {
    Object.assign(this, { room, frames, moved, end: frames.seat.length });
    this.slider = $(".scrubber input", room);
    this.slider.max = this.end;
    this.slider.oninput = () => this.go(this.slider.valueAsNumber);
    this.speed = $(".speed", room);
    $(".play", room).onclick = () => this.toggle();
    $(".back", room).onclick = () => this.step(-1);
    $(".on", room).onclick = () => this.step(1);
    $(".turn-back", room).onclick = () => this.turn(-1);
    $(".turn-on", room).onclick = () => this.turn(1);
  }

  /** Flag moves on the scrubber. Each is given with its kind and a few words. */
  mark(moves) {
    const marks = new Map();
    for (const [move, kind, words] of moves) {
      const spot = `${kind} ${Math.round((MARKS * move) / this.end)}`;
      if (marks.has(spot)) continue;
      const title = `Move ${move}, seat ${this.frames.seat[move]}: ${words}`;
      const style = `left: ${(100 * move) / this.end}%`;
      const onclick = () => this.go(move);
      marks.set(spot, html("button", { class: kind, title, style, tabindex: -1, onclick }));
    }
    $(".marks", this.room).replaceChildren(...marks.values());
  }

  pause() {
    this.#setPlaying(false);
  }

  /** Stand before a move, and stay there. */
  go(move) {
    this.#setPlaying(false);
    this.#stand(move);
  }

  step(way) {
    this.go(this.move + way);
  }

  turn(way) {
    const { turns } = this.frames;
    const start = way > 0 ? turns.find((m) => m > this.move) : turns.findLast((m) => m < this.move);
    this.go(start ?? this.move);
  }

  /** Go to the next of some moves, starting over at the end. The first search includes this one. */
  seek(moves) {
    const ordered = moves.toSorted((a, b) => a - b);
    const from = this.move + (this.move > 0 || this.sought === 0);
    this.go((this.sought = ordered.find((move) => move >= from) ?? ordered[0] ?? this.move));
  }

  hasten(way) {
    this.speed.selectedIndex = clamp(this.speed.selectedIndex + way, 0, this.speed.length - 1);
  }

  toggle() {
    if (this.playing) return this.go(this.move);
    this.#setPlaying(true);
    if (this.move === this.end) this.#stand(0);
    let [exact, then] = [this.move, performance.now()];
    const tick = (now) => {
      const pace = Math.max(game.pace, this.end / LONGEST) * this.speed.value;
      exact += pace * clamp((now - then) / 1000, 0, 0.25);
      then = now;
      if (exact >= this.end) return this.go(this.end);
      if (exact >= this.move + 1) this.#stand(Math.floor(exact));
      this.frame = requestAnimationFrame(tick);
    };
    this.frame = requestAnimationFrame(tick);
  }

  #setPlaying(playing) {
    cancelAnimationFrame(this.frame);
    if (playing === this.playing) return;
    this.playing = playing;
    const [button, path] = [$(".play", this.room), $(".play path", this.room)];
    this.triangle ??= path.getAttribute("d");
    path.setAttribute("d", playing ? "M7 6h3.5v12H7zm6.5 0H17v12h-3.5z" : this.triangle);
    button.title = button.ariaLabel = playing ? "Pause" : "Play";
    $(".caption", this.room).ariaBusy = playing; // or a screen reader would read every move
  }

  #stand(move) {
    this.slider.value = this.move = clamp(move, 0, this.end);
    this.slider.style.setProperty("--done", this.end ? this.move / this.end : 1);
    write($(".counter", this.room), `${figure(this.move)} / ${figure(this.end)}`);
    this.moved();
  }
}
