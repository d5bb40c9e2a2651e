"""The tables as the latest migration leaves them. JSON is kept as text, so that both databases return it unchanged."""

from sqlalchemy import BigInteger, Column, ForeignKey, Index, Integer, MetaData, String, Table, Text, UniqueConstraint

REVISION = "0002"

metadata = MetaData()

matches = Table(
    "matches",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("revision", Integer, nullable=False),
    Column("seed", String(64), nullable=False),
    Column("token_hashes", Text, nullable=False),
    Column("snapshot", Text, nullable=False),
    Column("log_bytes", BigInteger, nullable=False),
    Column("changed_at", BigInteger, nullable=False),
    Column("shares", Text),
    Column("creation_key", String(64)),
    Column("creation_digest", String(71)),
    Index("one_match_a_key", "creation_key", unique=True),
)

events = Table(
    "match_events",
    metadata,
    Column("match_id", String(32), ForeignKey("matches.id", ondelete="CASCADE"), primary_key=True),
    Column("sequence", Integer, primary_key=True, autoincrement=False),
    Column("event", Text, nullable=False),
    Column("idempotency_key", String(71)),
    Column("request_digest", String(71)),
    UniqueConstraint("match_id", "idempotency_key", name="one_event_a_key"),
)
