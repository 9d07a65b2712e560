"""A small real nightly: models run eager and under torch.compile. Needs the `torch` extra."""
