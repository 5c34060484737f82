"""The server behind one human seat."""

import contextlib
import secrets
import socket
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import (
    FileResponse,
    HTMLResponse,
    JSONResponse,
    PlainTextResponse,
    Response,
)
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from helpings.web.page import render

if TYPE_CHECKING:
    from helpings.web.human import Human

_KEEPER = Path(__file__).parent / "static" / "keeper.js"
_HEADERS = [
    ("Cache-Control", "no-store"),
    ("Content-Security-Policy", "frame-ancestors 'none'"),
    ("Referrer-Policy", "same-origin"),
]


class _Answer(msgspec.Struct):
    asked: int
    move: Any = None
    rest: Literal["turn", "game"] | None = None


def _routes(human: Human) -> ASGIApp:
    def page(request: Request) -> Response:
        if human.ending is None:
            return HTMLResponse(render("seat", human.game, start=human.start))
        human.ending_seen.set()
        return HTMLResponse(human.ending)

    def news(request: Request) -> Response:
        return JSONResponse(human.news(request.query_params.get("known", "")))

    def keeper(request: Request) -> Response:
        return FileResponse(_KEEPER, media_type="text/javascript")

    async def move(request: Request) -> Response:
        try:
            answer = msgspec.json.decode(await request.body(), type=_Answer)
        except (msgspec.DecodeError, RecursionError) as error:
            return PlainTextResponse(f"This is not a move: {error}", 400)
        refusal = await run_in_threadpool(human.answer, answer.asked, answer.move, answer.rest)
        return JSONResponse({"refusal": refusal})

    return Starlette(
        routes=[
            Route("/{key}/", page),
            Route("/{key}/news", news),
            Route("/{key}/keeper.js", keeper),
            Route("/{key}/move", move, methods=["POST"]),
        ]
    )


def _guarded(app: ASGIApp, host: str, key: str) -> ASGIApp:
    """Turn away all but the page at our own address: another site can reach loopback too."""

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        ours = (
            secrets.compare_digest(scope["raw_path"][1 : len(key) + 1], key.encode())
            and headers.get("host") == host
            and headers.get("origin") in (None, f"http://{host}")
        )
        refusal = PlainTextResponse("Open the address that helpings printed.", 403)
        await (app if ours else refusal)(scope, receive, send)

    return guard


@contextlib.contextmanager
def serving(human: Human) -> Iterator[str]:
    """Serve a seat on a free loopback port. Yields its address, which holds a secret."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each click waits 40 ms
        host, key = f"127.0.0.1:{listener.getsockname()[1]}", secrets.token_urlsafe(16)
        config = uvicorn.Config(
            _guarded(_routes(human), host, key),
            headers=_HEADERS,
            lifespan="off",
            ws="none",
            log_config=None,
            timeout_graceful_shutdown=5,
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            yield f"http://{host}/{key}/"
        finally:
            server.should_exit = True
            human.close()
            thread.join()
