from claimline.errors import ClaimlineError


def refuse_later_format(what: object, found: int, known: int, refusal: type[ClaimlineError] = ClaimlineError) -> None:
    """A file of the user's own is refused as an `InputError`."""
    if found > known:
        raise refusal(f"{what} has format {found}, and this Claimline reads up to {known}. Upgrade Claimline.")
