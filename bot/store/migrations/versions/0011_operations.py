"""A job's age and origin, and what retention has taken from a run."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("owed_since", sa.Double(), nullable=True))
    op.add_column("jobs", sa.Column("origin", sa.Text(), nullable=True))
    op.add_column("runs", sa.Column("lost", sa.Text(), nullable=True))
