"""A run's notes, and the closed issues that baselines depend on."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("issues", sa.Column("slowdown_closed", sa.Date(), nullable=True))
    op.add_column("runs", sa.Column("notes", sa.Text(), nullable=True))
