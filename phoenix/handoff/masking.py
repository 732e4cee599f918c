"""Masks e-mail addresses, IBANs, card numbers and account numbers in what is shared."""

import re

_START, _END = r"(?<![0-9A-Za-z])", r"(?![0-9A-Za-z])"
_GAP = "[ \u00a0\u202f-]"
_LETTER = "0-9A-Za-zÀ-ɏͰ-ԯ"  # of scripts that part their words, so that an address does not swallow its sentence

# Neither git@host:path nor icon@2x.png is an address.
_EMAIL = re.compile(
    rf"(?<![{_LETTER}_%+-])(?!git@)[{_LETTER}_][{_LETTER}_.%+'-]{{0,63}}(?:@|%40)(?!\dx\.)"
    rf"(?:[{_LETTER}-]{{1,63}}\.){{1,8}}[A-Za-z]{{2,24}}"
)
_IBAN = re.compile(
    rf"{_START}(?:[A-Z]{{2}}\d\d(?:{_GAP}?[A-Z0-9]{{4}}){{2,7}}(?:{_GAP}?[A-Z0-9]{{1,3}})?"
    rf"|(?![a-f]{{2}}[0-9a-f]{{10}})[a-z]{{2}}\d\d{_GAP}?(?:[a-z]{{4}})?(?:{_GAP}?\d){{10,26}}"
    rf"|(?:de|be|ee|ae)\d{{14,21}}){_END}"
)
_IBAN_DIGITS = 9  # the fewest that one has
_CARD = re.compile(
    rf"{_START}(?<!\d[.-])(?:[2-6]\d{{12,18}}|[2-6]\d{{3}}(?P<gap>{_GAP})"
    rf"(?:\d{{4}}(?P=gap)\d{{4}}(?P=gap)\d{{1,4}}(?:(?P=gap)\d{{3}})?|\d{{6}}(?P=gap)\d{{4,5}})){_END}"
)
_NAME = r"account|acct|a/c|iban|bban|card|routing|aba|bsb|sort.?code|konto|blz|compte|cuenta|conta|账号|卡号|口座"
_FILLER = r"numbers?|nummer|num|nr|no|id|is|was|ist|es|est|of|the"
_ACCOUNT = re.compile(
    rf"(?P<name>(?<![a-z])(?:{_NAME})(?:[\W_]{{0,3}}(?:{_FILLER})){{0,3}}[\W_]{{0,5}})"
    rf"(?!\d{{4}}-\d\d-\d\d\b)(?:[a-z]{{2,4}}-?)?\d(?:{_GAP}?\d){{5,33}}{_END}",
    re.IGNORECASE,
)


def mask(text: str) -> str:
    """Return the text with a placeholder for each address and number."""
    if "@" in text or "%40" in text:
        text = _EMAIL.sub("[e-mail]", text)
    text = _IBAN.sub(lambda found: "[IBAN]" if sum(map(str.isdigit, found[0])) >= _IBAN_DIGITS else found[0], text)
    text = _CARD.sub(lambda found: "[card]" if found["gap"] or _passes_luhn(found[0]) else found[0], text)
    return _ACCOUNT.sub(r"\g<name>[number]", text)


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(number))]
    return sum(digit // 10 + digit % 10 for digit in digits) % 10 == 0
