from pathlib import PurePosixPath

import pytest

from bot.results.dimensions import dimensions_of

CPU = "torchbench backend=inductor device=cpu dtype=float32 mode=inference"
XPU = "timm_models backend=inductor device=xpu dtype=amp_bf16 mode=training"
NAMES = {
    "multi_threads_cf_logs_20250324_010203/inductor_torchbench_float32_inference_cpu_accuracy.csv": (
        f"{CPU} thread=multiple channels=first"
    ),
    "single_thread_cl_logs_1/inductor_torchbench_float32_inference_cpu_accuracy.csv": (
        f"{CPU} thread=single channels=last"
    ),
    "inductor_max_autotune_torchbench_float32_inference_cpu_accuracy.csv": (
        f"{CPU} backend=inductor_max_autotune"
    ),
    "aot_inductor_torchbench_float32_inference_cpu_accuracy.csv": f"{CPU} backend=aot_inductor",
    "ipex_torchbench_float32_inference_cpu_accuracy.csv": f"{CPU} backend=ipex",
    "2025-03-24 Inductor_TorchBench_FP32_inference_cpu_accuracy (1).csv": CPU,
    "build812_inductor_torchbench_float32_inference_cpu_20250324_accuracy.csv": CPU,
    "timm_models/amp_bf16/inductor_timm_models_amp_bf16_training_xpu_accuracy.csv": XPU,
    "inductor-results-timm_models-amp_bf16-training-xpu-accuracy.csv": XPU,
    "timm_models/amp_bf16/inductor_training_xpu.csv": XPU,
    "inductor_max_autotune_torchbench_float32_inference_cuda_h100_accuracy.csv": (
        f"{CPU} variant=max_autotune device=cuda hardware=h100"
    ),
    "inductor_aot_inductor_torchbench_float32_inference_cpu_x86_zen_accuracy.csv": (
        f"{CPU} variant=aot_inductor hardware=x86_zen"
    ),
    "inductor_batch_invariant_accuracy_torchbench_float32_inference_cpu_performance.csv": (
        f"{CPU} variant=batch_invariant_accuracy"
    ),
    "training_timm.csv": "timm_models mode=training",
    "dynamic_aot_eager_huggingface_run812.csv": "huggingface backend=aot_eager variant=dynamic",
    "/ci/cuda/training/accuracy_inductor.csv": " backend=inductor",
}


@pytest.mark.parametrize("name", NAMES)
def test_names_give_dimensions(name):
    suite, *pairs = NAMES[name].split(" ")
    assert dimensions_of(PurePosixPath(name)) == (suite, dict(pair.split("=") for pair in pairs))
