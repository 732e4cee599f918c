"""What the files of an export hold. Stored records are in them whole, so a new field needs no change here."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from phoenix.model import Checkpoint, Curation, Session
from phoenix.model.reading import Reading
from phoenix.model.rules import ProjectRule

VERSION = 1

_Hex = Annotated[str, Field(pattern=r"^[0-9a-f]{1,64}$")]
_NAME = r"[^./\\:\x00-\x1f][^/\\:\x00-\x1f]{0,99}"  # of one file or folder: it leads nowhere else
_FileName = Annotated[str, Field(pattern=rf"^({_NAME}/){{0,3}}{_NAME}\.(json|yaml)$")]


class ExportedProject(BaseModel):
    key: str = Field(pattern=rf"^{_NAME}-[0-9a-f]{{8}}$")
    root: str = Field(pattern=r"^[^\x00]*$")  # empty if nothing tells it any more
    is_repository: bool = False
    commits: list[_Hex] = Field(default_factory=list)  # its first, and later ones
    remote: str = ""  # a digest of its origin's address

    @property
    def name(self) -> str:
        return self.key.rpartition("-")[0]


class Manifest(BaseModel):
    version: int = VERSION
    phoenix: str = ""  # the release that wrote it
    home: str = ""  # the user's
    projects: list[ExportedProject]
    files: dict[_FileName, str]  # each with the sum of its data. One without a sum is only there to be read by people.


class Corrections(BaseModel):
    entries: list[Curation]


class Erasures(BaseModel):
    marks: dict[_Hex, list[Annotated[str, Field(pattern=r"^[!-~]{1,64}$")]]]


class Rules(BaseModel):
    rules: list[ProjectRule]


class KeptCheckpoint(BaseModel):
    updated: str
    cycle: int
    document: Checkpoint


class ExportedSession(BaseModel):
    session: Session
    has_file: bool = False  # it has a checkpoint, whose name is left behind: that may tell a forgotten goal
    checkpoints: list[KeptCheckpoint] = Field(default_factory=list)  # oldest first
    readings: list[Reading] = Field(default_factory=list)


Files = dict[str, Any]  # the data of each file, by its name in the folder
