"""Who may do what, and the routes by which a device proves that it is at the table."""

from dataclasses import dataclass

from flask import Blueprint, Response, jsonify, request

from web.board import Code, RefusalError
from web.guards import is_loopback, json_body
from web.proof import PROOF_SECONDS, Doorkeeper

COOKIE = "cargotray_proof"


@dataclass(frozen=True)
class Access:
    doorkeeper: Doorkeeper
    host_names: tuple[str, ...] = ()
    """Names for this device besides its own."""
    guard_all_writes: bool = False
    trust_loopback: bool = True

    def device(self) -> str | None:
        """The address that is asking; None for this computer itself."""
        return None if self.trust_loopback and is_loopback() else request.remote_addr or "unknown"

    def is_proved(self, token: str) -> bool:
        return self.device() is None or self.doorkeeper.has_proved(token)

    def require_proof(self) -> None:
        if not self.is_proved(_token()):
            raise RefusalError(Code.NEEDS_PROOF, "Only someone at the table may do that.")


def proof_routes(access: Access) -> Blueprint:
    routes = Blueprint("proof", __name__)
    doorkeeper = access.doorkeeper

    def standing(token: str) -> Response:
        return jsonify(
            proved=access.is_proved(token),
            waiting=doorkeeper.waiting(token),
            method=doorkeeper.method,
            guard_all_writes=access.guard_all_writes,
        )

    @routes.get("/api/proof")
    def look() -> Response:
        return standing(_token())

    @routes.post("/api/proof")
    def prove() -> Response:
        body = json_body()
        code = body.get("code")
        if not isinstance(code, str | None) or body.keys() - {"code", "version"}:
            raise RefusalError(Code.BAD_INPUT, 'Send {} to ask for a press of Stand, or {"code": "the digits"}.')
        if access.is_proved(_token()):
            return standing(_token())
        token = doorkeeper.ask_for_press(_token()) if code is None else doorkeeper.redeem(code)
        response = standing(token)
        response.set_cookie(COOKIE, token, max_age=PROOF_SECONDS, httponly=True, samesite="Strict")
        return response

    return routes


def _token() -> str:
    return request.cookies.get(COOKIE, "")
