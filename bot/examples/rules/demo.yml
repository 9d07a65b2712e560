nightlies:
  inductor-cpu:
    repo: acme/torch
    title_prefix: "[inductor][cpu]"
    labels: [nightly]
    components: {torch: acme/torch, torchaudio: acme/audio, torchvision: acme/vision}
    repro: "bash inductor_single_run.sh {thread} {mode} {scenario} {suite} {name} {dtype} first {shape}"
  inductor-cpu-perf:
    repo: acme/torch
    title_prefix: "[inductor][cpu]"
    labels: [nightly]
    components: {torch: acme/torch}
    repro: "bash inductor_single_run.sh {thread} {mode} {scenario} {suite} {name} {dtype} first {shape}"
  inductor-xpu:
    repo: acme/torch-xpu-ops
    title_prefix: "[inductor][xpu]"
    labels: [nightly]
    components: {torch-xpu-ops: acme/torch-xpu-ops, torch: acme/torch}
    repro: "bash inductor_xpu_test.sh {suite} {dtype} {mode} {scenario} xpu 0 static 1 0 {name}"

owners:
  - {match: {nightly: "inductor-cpu*"}, cc: [acme/compiler-team]}
  - {match: {nightly: inductor-xpu}, cc: [acme/xpu-team]}
  - {match: {name: "detectron2_*"}, paths: ["*Nms*", "*RoiAlign*"], cc: [acme/vision-team], labels: ["module: vision"]}
  - {match: {message: "*LoweringException*"}, cc: [acme/lowering-team], labels: ["module: inductor"]}
  - {match: {suite: huggingface}, cc: [acme/nlp-team], labels: ["module: nlp"]}
