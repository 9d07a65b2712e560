"""Small files in the dynamo harness's formats."""

from bot.results.reading import RunOptions, read_sources
from bot.results.source import Source

STEM = "inductor_torchbench_float32_inference_cpu"
ACCURACY, PERFORMANCE = f"{STEM}_accuracy.csv", f"{STEM}_performance.csv"
LOADING = "\rloading model: 0it [00:00, ?it/s]"
ACCURACY_END, PERFORMANCE_END = "accuracy    pass_rate=50.00%\n", "speedup    gmean=1.00x mean=1.000x\n"


def read(files, **options):
    warnings = []
    sources = [
        Source.in_memory(name, text if isinstance(text, bytes) else text.encode())
        for name, text in files.items()
    ]
    return read_sources(sources, "files", RunOptions(**options), warnings.append), warnings


def accuracy(device="cpu", **statuses):
    rows = "".join(f"{device},{name},4,{status}\n" for name, status in statuses.items())
    return "dev,name,batch_size,accuracy\n" + rows


def performance(**speedups):
    rows = "".join(f"cpu,{name},{8 if x else 0},{x},{10 if x else 0}\n" for name, x in speedups.items())
    return "dev,name,batch_size,speedup,abs_latency\n" + rows


def section(name, *lines, device="cpu"):
    return f"{LOADING}{LOADING}\n{device:4} eval  {name:34} \n" + "".join(f"{line}\n" for line in lines)


def traceback(error):
    return f'Traceback (most recent call last):\n  File "m.py", line 1, in f\n    pass\n{error}'


def died(code):
    return f"Run failed with return code:  {code}\nOutput:  None\nError:  None"


def killed():
    return f"{LOADING}{died(137)}\n"


def failures(run, *keys):
    return sorted(
        (result.name, *(result.config.get(key) for key in keys), result.status, result.message)
        for result in run.results
        if result.status != "pass"
    )
