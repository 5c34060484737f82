// A service worker that keeps a seat's last page, so that it reloads after the command has exited.

addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.mode === "navigate") {
    event.respondWith(caches.match(request).then((kept) => kept ?? fetch(request)));
  }
});
