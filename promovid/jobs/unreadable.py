"""What a job does about a product's file that cannot be read."""

from promovid import progress
from promovid.errors import InputError
from promovid.formats.settings import Settings


def skip_or_refuse(error: InputError, settings: Settings) -> None:
    if not settings.given.get("skip_unreadable"):
        raise InputError(f"{error} To go on without it, add --skip-unreadable.") from error
    progress.notice(f"skipped {error}")
