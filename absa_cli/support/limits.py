"""Sizes past which input is refused. Each is far above real use; docs/your-data.md lists them."""

CONFIG_BYTES = 1_000_000
CONFIG_NODES = 100_000  # with YAML aliases expanded
VARIANTS = 1_000  # of a grid, and of a `tune` block
TEXT_CHARACTERS = 200_000
UNPACKED_BYTES = 2_000_000_000  # of a workbook or a Parquet row group
CLASSES = 1_000
