"""Serve one sitting to a browser on this machine, and to no other page or user."""

import os
import secrets
import socket
from contextlib import suppress
from typing import Any

from flask import Flask, Response, jsonify, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from tajsim.reports.play.sitting import Outdated, Sitting
from tajsim.simcore.errors import InputError, TajsimError
from tajsim.simcore.outputs import state_folder

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8642

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
        "img-src data:; connect-src 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",  # so that Back shows the game as it is now
}


def users_key() -> str:
    """The secret part of the address. It is kept, so that an open page outlives a restart."""
    file, key = state_folder() / "play-key", secrets.token_hex(16)
    with suppress(OSError, ValueError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with os.fdopen(os.open(file, os.O_RDWR | os.O_CREAT, 0o600), "r+") as stream:
            if kept := stream.read():
                return kept if len(kept) == len(key) and kept.isalnum() else key
            stream.write(key)
    return key


def application(sitting: Sitting, key: str, tickets: set[str]) -> Flask:
    """The game is at /KEY/. A ticket leads there once, so it is safe on a command line."""
    app = Flask(__name__, static_folder=None)
    # A page that points its own name at this address still sends that name.
    app.config.update(TRUSTED_HOSTS=[LOOPBACK, "localhost"], MAX_CONTENT_LENGTH=10_000)

    @app.before_request
    def refuse_strangers() -> ResponseReturnValue | None:
        own, given = request.host_url.rstrip("/"), request.path.split("/")[1]
        site = request.headers.get("Sec-Fetch-Site", "none")
        is_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
        is_own = request.headers.get("Origin", own) == own and site in ("none", "same-origin")
        if is_link or is_own:
            if secrets.compare_digest(given.encode(), key.encode()):
                return None
            with suppress(KeyError):
                tickets.remove(given)
                return redirect(f"/{key}/")
        return "To open the game, use the whole address that tajsim play printed.", 403

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.get(f"/{key}/")
    def page() -> str:
        with sitting.lock:
            return sitting.page()

    @app.post(f"/{key}/<any(move, undo, hint, review):action>")
    def act(action: str) -> ResponseReturnValue:
        # Only JSON is read, which no form can send.
        asked = request.get_json()
        with sitting.lock:
            try:
                if not isinstance(asked, dict):
                    raise InputError("a request is a JSON object")
                sitting.check_current(asked.get("at"))
                if action == "move":
                    return jsonify(game=sitting.move(str(asked.get("move"))))
                if action == "hint":
                    return jsonify(ratings=sitting.hint())
                return jsonify(game=sitting.undo() if action == "undo" else sitting.review())
            except TajsimError as error:
                bad_input = 409 if isinstance(error, Outdated) else 400
                status = bad_input if isinstance(error, InputError) else 500
                return jsonify(error=str(error), game=sitting.game()), status

    return app


class _Quiet(WSGIRequestHandler):
    def log_request(self, *arguments: Any) -> None:
        """A line for each move would bury the address."""


def listening(port: int | None) -> socket.socket:
    """By default on the usual port, so that a page outlives a restart; if it is taken, on any."""
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listening(0)
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise InputError(f"cannot listen on port {port}: {cause}; choose another --port") from None


def server_on(listener: socket.socket, app: Flask) -> BaseWSGIServer:
    port = listener.getsockname()[1]
    return make_server(
        LOOPBACK, port, app, threaded=True, request_handler=_Quiet, fd=listener.fileno()
    )
