"""The rolling key dictionary: the subtopics that one document has had so far."""

from typing import NamedTuple

CAPACITY = 40


class Sighting(NamedTuple):
    first_chunk: int
    last_chunk: int
    times: int


class RollingKeys:
    def __init__(self) -> None:
        self.sightings: dict[str, Sighting] = {}  # least recently seen first

    def see(self, key: str, position: int) -> None:
        if not key:
            return
        earlier = self.sightings.pop(key, Sighting(position, position, 0))
        self.sightings[key] = Sighting(earlier.first_chunk, position, earlier.times + 1)
        if len(self.sightings) > CAPACITY:
            del self.sightings[next(iter(self.sightings))]

    def names(self) -> list[str]:
        return list(self.sightings)
