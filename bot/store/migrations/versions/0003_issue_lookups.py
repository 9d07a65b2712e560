"""Find issues by their number and by their culprit."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("issues", sa.Column("number", sa.Integer(), nullable=True))
    op.add_column("issues", sa.Column("culprit", sa.Text(), nullable=True))
    op.create_index("issues_by_number", "issues", ["repo", "number"], unique=False)
