"""Serve one sitting to a browser on this machine, and to no other page in it."""

import socket
from typing import Any

from flask import Flask, Response, abort, jsonify, request
from flask.typing import ResponseReturnValue
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from tajsim.reports.play.sitting import Outdated, Sitting
from tajsim.simcore.errors import InputError, TajsimError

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


def application(sitting: Sitting) -> Flask:
    app = Flask(__name__, static_folder=None)
    # A page that points its own name at this address still sends that name.
    app.config.update(TRUSTED_HOSTS=[LOOPBACK, "localhost"], MAX_CONTENT_LENGTH=10_000)

    @app.before_request
    def refuse_other_pages() -> None:
        own = request.host_url.rstrip("/")
        site = request.headers.get("Sec-Fetch-Site", "none")
        if request.headers.get("Origin", own) != own or site not in ("none", "same-origin"):
            abort(403, "This game answers only its own page. Type its address to open it.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.get("/")
    def page() -> str:
        with sitting.lock:
            return sitting.page()

    @app.post("/<any(move, undo, hint, review):action>")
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


def server_on(listener: socket.socket, sitting: Sitting) -> BaseWSGIServer:
    port, app = listener.getsockname()[1], application(sitting)
    return make_server(
        LOOPBACK, port, app, threaded=True, request_handler=_Quiet, fd=listener.fileno()
    )
