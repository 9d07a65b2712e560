"""Who may call what. Secrets are compared in constant time, and an unset one matches nothing."""

import hashlib
import hmac

from flask import abort, request, session

from bot.settings import Settings


def same_secret(given: str, wanted: str) -> bool:
    # Digests, so that neither the length nor a stray character makes a difference.
    one, other = (hashlib.sha256(text.encode(errors="replace")).digest() for text in (given, wanted))
    return hmac.compare_digest(one, other) and bool(wanted)


def bearer_token() -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def has_token(*accepted: str) -> bool:
    matches = [same_secret(bearer_token(), wanted) for wanted in accepted]
    return any(matches)


def require_admin(settings: Settings) -> None:
    if not has_token(settings.admin_token):
        abort(401, "Authorization: send the admin token as a Bearer token")


def may_read_pages(settings: Settings) -> bool:
    return settings.public_pages or bool(session.get("admin")) or has_token(settings.admin_token)


def require_signature(settings: Settings, body: bytes) -> None:
    if not settings.webhook_secret:
        abort(401, "X-Hub-Signature-256: cannot be checked, because NIGHTLYBOT_WEBHOOK_SECRET is not set")
    wanted = "sha256=" + hmac.new(settings.webhook_secret.encode(), body, hashlib.sha256).hexdigest()
    if not same_secret(request.headers.get("X-Hub-Signature-256", ""), wanted):
        abort(401, "X-Hub-Signature-256: missing or wrong")
