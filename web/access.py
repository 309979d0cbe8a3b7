"""Who may do what, and the routes by which a device proves that it is at the table."""

from dataclasses import dataclass

from flask import Blueprint, Response, jsonify, request

from web.api import Code, RefusalError
from web.guards import is_loopback, json_body
from web.proof import PROOF_SECONDS, Proofs

COOKIE = "cargotray_proof"


@dataclass(frozen=True)
class Access:
    proofs: Proofs
    host_names: tuple[str, ...] = ()
    """Names for this device besides its own."""
    guard_all_writes: bool = False
    trust_loopback: bool = True

    def device(self) -> str | None:
        """The address that is asking; None for this computer itself."""
        return None if self.trust_loopback and is_loopback() else request.remote_addr or "unknown"

    def is_proved(self, token: str) -> bool:
        return self.device() is None or self.proofs.has_proved(token)

    def require_proof(self) -> None:
        if not self.is_proved(_token()):
            raise RefusalError(Code.NEEDS_PROOF, "Only someone at the table may do that.")


def proof_routes(access: Access) -> Blueprint:
    routes = Blueprint("proof", __name__)
    proofs = access.proofs

    def standing(token: str) -> Response:
        return jsonify(
            proved=access.is_proved(token), guard_all_writes=access.guard_all_writes, **proofs.describe(token)
        )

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
        code = body.get("code")
        if not isinstance(code, str | None) or body.keys() - {"code", "version"}:
            raise RefusalError(Code.BAD_INPUT, 'Send {} to ask for a press of Stand, or {"code": "the digits"}.')
        if access.is_proved(_token()):
            return standing(_token())
        token = proofs.ask_for_press(_token()) if code is None else proofs.redeem(code, _token())
        response = standing(token)
        response.set_cookie(COOKIE, token, max_age=PROOF_SECONDS, httponly=True, samesite="Strict")
        return response

    return routes


def _token() -> str:
    return request.cookies.get(COOKIE, "")
