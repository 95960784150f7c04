"""Link and tag over HTTP. Nothing that is sent here is stored."""

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from mingshi.formats.rows import plain
from mingshi.pipeline.inputs import as_documents
from mingshi.records import Document, Kind, Level
from mingshi.web.service import Json, Served

MAX_DOCUMENTS = 1000

router = APIRouter()


class Text(BaseModel):
    """A document. Any other field passes through to its rows."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    text: str
    id: str | None = None
    title: str | None = None
    date: str | None = None

    def document(self) -> Document:
        columns = plain(self.model_extra)
        return Document(self.text, self.id or "", self.title or "", self.date or "", columns)


class Batch(BaseModel):
    documents: list[Text] = Field(max_length=MAX_DOCUMENTS)


class Evidence(BaseModel):
    text: str
    span: tuple[int, int]
    weight: float


class Candidate(BaseModel):
    label: str
    probability: float


class Fact(BaseModel):
    field: str
    level: Level
    entry: str
    text: str
    span: tuple[int, int]


class Row(BaseModel):
    """The answer for one document and one name. Offsets count code points, end exclusive."""

    model_config = ConfigDict(extra="allow")

    doc: str
    name: str
    label: str
    kind: Kind
    probability: float
    review: bool
    bearer: int
    mentions: list[tuple[int, int]]
    evidence: list[Evidence]
    candidates: list[Candidate]
    description: str
    context: str
    entity: str | None
    facts: list[Fact]
    decided_by: str


class Entity(BaseModel):
    start: int
    end: int
    type: str
    text: str


class Tagged(BaseModel):
    doc: str
    entities: list[Entity]


@router.get("/health")
async def health() -> dict[str, str]:
    return {"status": "ok"}


@router.post("/api/link", response_model=list[Row])
def link(batch: Batch, service: Served) -> Json:
    """Link the documents together. `Out_n` counts within this request."""
    with service.linker() as linker:
        links = linker.link([text.document() for text in batch.documents])
    return Json([each.to_dict() for each in links])


@router.post("/api/tag", response_model=list[Tagged])
def tag(batch: Batch, service: Served) -> Json:
    """Find every person, place and organisation."""
    documents = list(as_documents(text.document() for text in batch.documents))
    with service.linker() as linker:
        found = linker.engine.tag([document.body for document in documents])
    return Json(
        [
            {"doc": document.id, "entities": [entity._asdict() for entity in entities]}
            for document, entities in zip(documents, found, strict=True)
        ]
    )
