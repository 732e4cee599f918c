"""Who began a turn, and who will read its reply. What is in doubt counts as somebody else's."""

import re

from phoenix.hosts.fields import Fields
from phoenix.hosts.openclaw.database import Row
from phoenix.yamlio import table

WEB = "webchat"  # the channel of the gateway's own clients


def is_unrecorded(key: str) -> bool:
    return bool(re.search(table("hosts/openclaw")["unrecorded"], key))


def is_group(key: str) -> bool:
    return bool(re.search(table("hosts/openclaw")["group"], key))


def role_of(row: Row) -> str:
    return Fields(row).text("message", "role")


def is_the_owner_s(row: Row, in_group: bool) -> bool:
    """Whether the owner wrote a message, in the kind of chat that the conversation is.

    OpenClaw can route a group into the session of the direct chats. Only a message in a group names its sender.
    """
    message = Fields(row.get("message"))
    if message.at("__openclaw", "senderIsOwner") is not True:
        return False
    if message.at("provenance") and message.text("provenance", "kind") != "external_user":
        return False
    if message.text("__openclaw", "transport", "channel") in ("", WEB):
        return True
    return bool(message.at("__openclaw", "senderId")) == in_group


def run_of(row: Row) -> str:
    """Return the run of the model that wrote a row. The gateway's own rows have none."""
    return Fields(row).name("message", "__openclaw", "runId")
