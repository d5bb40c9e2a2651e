"""The idempotency key that a match was created with, and what each seat has used of its log."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("matches", sa.Column("shares", sa.Text))
    op.add_column("matches", sa.Column("creation_key", sa.String(64)))
    op.add_column("matches", sa.Column("creation_digest", sa.String(71)))
    op.create_index("one_match_a_key", "matches", ["creation_key"], unique=True)
