"""What was learnt about CI jobs and their logs."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "ci_facts",
        sa.Column("repo", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("record", sa.Text(), nullable=False),
        sa.Column("kept_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("repo", "key"),
    )
    op.create_index("ci_facts_by_age", "ci_facts", ["kept_at"], unique=False)
