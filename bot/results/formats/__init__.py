"""One module per file format."""

from bot.results.formats import dtype_table, dynamo_accuracy, run_json, side_files, version_csv
from bot.results.part import Reader

# The first reader that knows a file takes it.
READERS: tuple[Reader, ...] = (
    side_files.read,
    run_json.read,
    version_csv.read,
    dynamo_accuracy.read,
    dtype_table.read,
)
