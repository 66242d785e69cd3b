"""Checking a user's document against a model, with errors that end the search."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from promovid.errors import InputError, did_you_mean


class Strict(BaseModel):
    """Immutable, and a misspelt key is an error rather than a setting silently lost."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    def changed(self, **values: object) -> Self:
        return self.model_copy(update=values)

    def checked(self, **values: object) -> Self:
        """Changed and validated again, and so rounded as its file would have it."""
        return self.model_validate(vars(self) | values)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{key}'. {did_you_mean(key, cls.model_fields)}")
        return data


def validated[M: BaseModel](model: type[M], data: Any, *, origin: object, context: Any = None) -> M:
    """`origin` is what the message starts with: a file, a row, or nothing."""
    try:
        return model.model_validate(data, context=context)
    except ValidationError as errors:
        error = errors.errors()[0]
        place = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in error["loc"])
        cause = error["msg"].removeprefix("Value error, ").replace("Input should", "should")
        if error["type"] == "missing":
            cause = "is missing"
        elif error["type"] != "value_error" and isinstance(error["input"], str | int | float):
            cause += f", not '{str(error['input'])[:40]}'"
        message = ": ".join(str(part) for part in (origin, place.lstrip("."), cause) if part)
        raise InputError(message if message[-1] in ".?" else f"{message}.") from None
