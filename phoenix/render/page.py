"""A page of Markdown sections that never outgrows its budget."""

from collections.abc import Callable, Hashable

from phoenix.text import units, without_system_tags


class Page:
    def __init__(self, top: str, headings: list[str], budget: int, measure: Callable[[str], int] = units) -> None:
        self.top, self.room, self._measure = top, budget - measure(top), measure
        self._sections: dict[str, dict[Hashable, tuple[float, str]]] = {heading: {} for heading in headings}

    def put(self, heading: str, text: str, order: float = 0, spare: int = 0, key: Hashable = None) -> bool:
        """Add a bullet if it fits and leaves `spare` units. It replaces the one that was put under the same `key`."""
        return self.put_block(heading, f"- {text}", order, spare, key)

    def put_block(self, heading: str, text: str, order: float = 0, spare: int = 0, key: Hashable = None) -> bool:
        """The same for text that has its own marks. Within a section, all stands in `order`."""
        section, text = self._sections[heading], without_system_tags(text)
        cost = self._measure(text) + len("\n")
        if key in section:
            cost -= self._measure(section[key][1]) + len("\n")
        elif not section:
            cost += self._measure(heading) + len("\n\n## ")
        if cost > self.room - spare:
            return False
        self.room -= cost
        section[object() if key is None else key] = (order, text)
        return True

    def __str__(self) -> str:
        parts = [self.top]
        for heading, section in self._sections.items():
            if section:
                texts = [text for _, text in sorted(section.values(), key=lambda each: each[0])]
                parts.append("\n".join([f"## {heading}", *texts]))
        return "\n\n".join(parts)
