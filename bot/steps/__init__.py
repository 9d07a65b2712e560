"""Finds and follows regressions in benchmark series. Values are logs of cost, so higher is worse."""
