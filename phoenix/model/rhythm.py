"""How a session unfolded."""

from pydantic import BaseModel


class Rhythm(BaseModel):
    pass
