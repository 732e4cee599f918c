"""Which text of the owner's message is the owner's. The gateway stores what it has added in the same string."""

import re

_EARLIER = ("[Chat messages since your last reply", "[Recent chat messages", "[Thread history", "[Thread starter")
_CURRENT = "[Current message - respond to this]"
_NOTICES = ("[OpenClaw ", "[User sent media", "[Queue overflow]")
_VOICE_NOTE = "[Audio]\nTranscript:\n"
_CAPTION = re.compile(
    r"(?:\[(?:Audio|Image|Video)\]\n)?User text:\n(.*?)\n(?:Transcript:\n|Description:\n|\n\[(?:Audio|Image|Video)\b)",
    re.DOTALL,
)
# Nothing after one of these counts, since what they bring could imitate its own end.
_BROUGHT = re.compile(
    r"^(?:\[(?:Audio|Image|Video)(?: \d+/\d+)?\]$|\[(?:Forwarded from|Replying to|Quoting|Audio transcript)\b"
    r"|SECURITY NOTICE: )|<file name=\"|<<<EXTERNAL_UNTRUSTED_CONTENT",
    re.MULTILINE,
)
_FRAME = re.compile(r"^(?:\[Queued messages while .*|---\nQueued #\d+.*|\[media attached\b.*)\n*", re.MULTILINE)


def own_words(text: str) -> str:
    """Return a message without attachments, descriptions of pictures, forwarded messages and the chat's history."""
    text = _FRAME.sub("", text).strip()
    if text.startswith(_EARLIER):
        text = text.partition(_CURRENT)[2].strip() if text.count(_CURRENT) == 1 else ""
    if text.startswith(_NOTICES):
        return ""
    if caption := _CAPTION.match(text):
        text = caption[1]
    return _BROUGHT.split(text.removeprefix(_VOICE_NOTE), maxsplit=1)[0].strip()
