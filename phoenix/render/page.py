"""A page of Markdown sections that never outgrows its budget."""

from phoenix.render.quoting import Line, joined
from phoenix.text import units


class Page:
    def __init__(self, top: str, headings: list[str], budget: int) -> None:
        self.top, self.room = top, budget - units(top)
        self._sections: dict[str, dict[object, list[tuple[int, Line | str]]]] = {heading: {} for heading in headings}

    def put(self, heading: str, line: Line | str, order: int = 0, spare: int = 0) -> bool:
        """Add a line if it fits and leaves `spare` units. Within a section, lines stand in `order`."""
        section = self._sections[heading]
        group = line.head if isinstance(line, Line) and not (line.tail or line.alone) else object()
        cost = units(str(line)) + len("\n- ")
        if isinstance(line, Line) and group in section:
            cost -= units(line.head) + 2  # and the quotation marks, less the dots between
        elif not section:
            cost += units(heading) + len("\n\n## ")
        if cost > self.room - spare:
            return False
        self.room -= cost
        section.setdefault(group, []).append((order, line))
        return True

    def __str__(self) -> str:
        parts = [self.top]
        for heading, section in self._sections.items():
            if section:
                groups = sorted(
                    (sorted(group, key=lambda each: each[0]) for group in section.values()), key=lambda g: g[0][0]
                )
                parts.append("\n- ".join([f"## {heading}", *(_text([line for _, line in group]) for group in groups)]))
        return "\n\n".join(parts)


def _text(lines: list[Line | str]) -> str:
    return joined(quotes) if (quotes := [line for line in lines if isinstance(line, Line)]) else str(lines[0])
