"""What the caller and the relay say to each other. Parcels and reports pass through unopened."""

from typing import NamedTuple


class Batch(NamedTuple):
    number: int
    parcels: list[bytes]


class Reports(NamedTuple):
    number: int
    reports: list[bytes | None]
    """None for a parcel that kills its workers."""


class Size(NamedTuple):
    """Sent when the cluster is ready, and whenever its size changes."""

    workers: int


class Failure(NamedTuple):
    message: str
