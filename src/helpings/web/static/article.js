// The report and a player's page. The address says which game is open and who is picked out.

const dialog = $("dialog");
let viewer = null;

async function follow() {
  const number = address.get("game");
  const packed = [...document.querySelectorAll("[data-game]")].find(
    (t) => t.dataset.game === number,
  );
  viewer?.close();
  viewer = null;
  if (!packed) return dialog.close();
  const frames = await unpack(packed.dataset.frames);
  if (!dialog.open) dialog.showModal();
  viewer = watch(dialog, frames, {});
  $(".close", dialog).onclick = leave;
}

/** Closing a game is going back, unless the page was opened at that game. */
function leave(event) {
  event.preventDefault();
  if (history.state?.opened) return history.back();
  address.set({ game: null, seat: null, move: null });
  follow();
}

function pickOut(name) {
  address.set({ player: name || null });
  for (const node of document.querySelectorAll("[data-player]")) {
    const found = node.dataset.player === name;
    node.classList.toggle("found", found);
    if (found && node instanceof SVGElement) node.parentNode.append(node); // on top
  }
  for (const key of document.querySelectorAll(".legend .chosen")) {
    key.hidden = !name;
    write($("bdi", key), name);
  }
}

dialog.oncancel = leave;
addEventListener("popstate", follow);
document.addEventListener("click", ({ target }) => {
  const [opener, cell] = [target.closest("[data-opens]"), target.closest(".heat td")];
  if (opener) {
    history.pushState({ opened: true }, "", `#${opener.dataset.opens}`);
    follow();
  }
  $(".tip").hidden = !cell; // a finger cannot point without tapping
  if (cell) write($(".tip"), `${cell.textContent} (${cell.title})`);
});
if ($(".find")) {
  $(".find").onchange = ({ target }) => pickOut(target.value);
  $(".find").value = address.get("player") ?? "";
  pickOut($(".find").value);
}
follow();
