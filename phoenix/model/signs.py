"""Signs that a context is wearing out."""

from pydantic import BaseModel


class Signs(BaseModel):
    pass
