"""The bodies of the public routes."""

from functools import cache
from typing import Any, get_args, get_origin, get_type_hints, is_typeddict

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, create_model

from claimline.registry.example import EXAMPLE
from claimline.text.files import Text
from claimline.text.requests import MAX_CLAIM_CHARACTERS, MAX_DOCUMENTS, MAX_EVIDENCE_CHARACTERS


class Claim(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{**EXAMPLE}]})  # type: ignore[dict-item]

    claim: str = Field(description=f"The statement to check, of at most {MAX_CLAIM_CHARACTERS:,} characters.")
    evidence: str | list[str] | None = Field(
        None, description=f"One document or up to {MAX_DOCUMENTS}, of {MAX_EVIDENCE_CHARACTERS:,} characters in all."
    )
    id: str = Field("1", max_length=200, coerce_numbers_to_str=True, description="Returned as given, as text.")
    date: str | None = Field(
        None, max_length=100, description='When the claim was made, as 2024-03-31. It settles "last year".'
    )
    keep: bool = Field(False, description="Store the claim and its result for the review page.")


class ScannedDocument(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"text": str(EXAMPLE["claim"])}]})

    text: Text | None = Field(None, description="The document as text. Give this or `file`.")
    file: Base64Bytes | None = Field(None, description="The document's file, in base64.")
    name: str | None = Field(None, max_length=255, description="Such as speech.pdf. Its ending gives the format.")
    speaker: str | None = Field(None, max_length=200, description="Who speaks, where the document does not say.")
    evidence: str | list[str] | None = Field(None, description="As for a check. It serves every claim.")
    date: str | None = Field(
        None, max_length=100, description='When it was said, as 2024-03-31. It settles "last year".'
    )
    only_list: bool = Field(False, alias="list", description="Only list the claims.")


class Health(BaseModel):
    status: str = Field(examples=["ok"])
    model: str = Field(examples=["claimline/3 (cpu)"])


class Refusal(BaseModel):
    error: str = Field(description="The cause and the remedy.")


@cache
def described(shape: Any) -> Any:
    """A typed dictionary as a model: before Python 3.12, Pydantic does not read those of the standard library."""
    if get_origin(shape) is list:
        return list.__class_getitem__(described(*get_args(shape)))
    if not is_typeddict(shape):
        return shape
    fields: dict[str, Any] = {name: (described(hint), ...) for name, hint in get_type_hints(shape).items()}
    return create_model(shape.__name__, **fields)
