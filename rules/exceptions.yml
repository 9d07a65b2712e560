# Failures that need no new issue. For a quiet start, list all of today's:
#   nightlybot rules baseline results/ --nightly inductor-cpu --output rules/baseline.yml
known_failures:
  # - match: {nightly: inductor-xpu, name: "hf_Reformer", dtype: float16, status: fail_accuracy}
  #   reason: Hashing is not deterministic in half precision
  #   issue: https://github.com/acme/torch-xpu-ops/issues/12

# Your harness's own status words. A word that the bot does not know is a failure.
statuses:
  # passed: [within_tolerance]
  # skipped: [not_supported]
