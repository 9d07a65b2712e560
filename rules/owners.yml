# Who is copied on an issue, and which labels it gets. Every rule that matches applies.
# A rule matches when all its keys do; a list means any of them. In globs, only * and ? are special.
# Try one: nightlybot rules explain detectron2_fcos_r_50_fpn --suite torchbench --nightly inductor-cpu

owners:
  # By nightly
  - match: {nightly: inductor-cpu}
    cc: [acme/compiler-team]
  - match: {nightly: inductor-xpu}
    cc: [acme/xpu-team]

  # By model
  - match: {suite: torchbench, name: "detectron2_*"}
    cc: [acme/vision-team]
    labels: ["module: vision"]
  - match: {suite: timm_models}
    cc: [acme/vision-team]
    labels: ["module: vision"]
  - match: {suite: huggingface}
    cc: [acme/nlp-team]
    labels: ["module: nlp"]
  - match: {suite: torchbench, name: ["hf_*", "llama*", "BERT_*"]}
    cc: [acme/nlp-team]
    labels: ["module: nlp"]

  # By error. A glob covers the whole message, hence the stars.
  - match: {message: "*LoweringException*"}
    cc: [acme/compiler-team]
    labels: ["module: inductor"]

  # By status or config key. A rule may add labels and copy nobody.
  - match: {status: [fail_accuracy, eager_two_runs_differ]}
    labels: [accuracy]
  - match: {shape: dynamic}
    labels: ["module: dynamic shapes"]

# Who is mentioned when a label is added to any issue or pull request.
subscribers:
  # "module: vision": [acme/vision-team]

# The least role for each @bot command: anyone, read, triage, write, maintain, admin or nobody.
commands:
  # status: anyone
  # accept: maintain
