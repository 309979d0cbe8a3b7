"""Who may do what, and the routes by which a device proves that it is at the table."""

from dataclasses import dataclass

from flask import Blueprint, Response, jsonify, request

from web.api import Code, RefusalError
from web.guards import is_loopback, json_body
from web.proof import PROOF_SECONDS, Level, Proofs

COOKIE = "cargotray_proof"
_PROOF_KEYS = {"code", "host", "version"}
_ONLY = {Level.PLAYER: "Only someone at the table may do that.", Level.HOST: "Only the host may do that."}


@dataclass(frozen=True)
class Access:
    proofs: Proofs
    host_names: tuple[str, ...] = ()
    """Names for this device besides its own."""
    guard_all_writes: bool = False

    def device(self) -> str | None:
        """The address that is asking; None for this computer itself."""
        return None if is_loopback() else request.remote_addr or "unknown"

    def proved(self, token: str) -> Level:
        return Level.HOST if self.device() is None else self.proofs.level_of(token)

    def allows(self, level: Level) -> bool:
        return level <= max(self.proved(_token()), Level.VISITOR if self.guard_all_writes else Level.PLAYER)

    def require(self, level: Level) -> None:
        if not self.allows(level):
            raise RefusalError(Code.NEEDS_PROOF, _ONLY[level], host=level is Level.HOST)


def proof_routes(access: Access) -> Blueprint:
    routes = Blueprint("proof", __name__)
    proofs = access.proofs

    def standing(token: str) -> Response:
        proved = {"proved": access.proved(token) >= Level.PLAYER, "host": access.proved(token) is Level.HOST}
        return jsonify(**proved, guard_all_writes=access.guard_all_writes, **proofs.describe(token))

    @routes.get("/api/proof")
    def look() -> Response:
        return standing(_token())

    @routes.post("/api/proof/cancel")
    def cancel() -> Response:
        json_body()
        proofs.cancel(_token())
        return standing(_token())

    @routes.post("/api/proof")
    def prove() -> Response:
        body = json_body()
        code, host = body.get("code"), body.get("host")
        if not (isinstance(code, str | None) and isinstance(host, bool | None)) or body.keys() - _PROOF_KEYS:
            raise RefusalError(
                Code.BAD_INPUT, 'Send {} or {"host": true} to ask for a press, or {"code": "the digits"}.'
            )
        level = Level.HOST if host or code is not None else Level.PLAYER
        if access.proved(_token()) >= level:
            return standing(_token())
        token = proofs.ask_for_press(_token(), level) if code is None else proofs.redeem(code, _token())
        response = standing(token)
        response.set_cookie(COOKIE, token, max_age=PROOF_SECONDS, httponly=True, samesite="Strict")
        return response

    return routes


def _token() -> str:
    return request.cookies.get(COOKIE, "")
