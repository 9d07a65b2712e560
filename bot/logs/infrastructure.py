"""Tell a fault of the machines from a fault of the case. In doubt, it is the case's."""

from functools import lru_cache

import re2

_FAULTS = (
    # Disk
    r"no space left on device|disk quota exceeded|read-only file system|stale (?:nfs )?file handle",
    r"\bENOSPC\b|not enough space on the disk|\[errno 5\] input/output error",
    # Network
    r"temporary failure in name resolution|name or service not known|could not resolve host|\bEAI_AGAIN\b",
    r"network is unreachable|no route to host|max retries exceeded with url|connection timed out",
    r"urlopen error|HTTPS?ConnectionPool\(|couldn't connect to 'https?://|UnknownHostException",
    r"\b(?:429|50[234]) (?:client|server) error|HTTP Error (?:429|50[234])\b|API rate limit exceeded",
    r"^(?:requests\.exceptions\.)?ConnectionError\b",
    # Driver
    r"driver version is insufficient|driver/library version mismatch|found no nvidia driver",
    r"no (?:CUDA|HIP|XPU)(?:-capable)? (?:GPUs?|devices?) (?:are available|is detected|found)",
    r"driver initialization failed|failed to initialize NVML|fallen off the bus|uncorrectable ECC error",
    r"driver on your system is too old|couldn't communicate with the NVIDIA driver|XPU device count is zero",
    # Runner
    r"runner has received a shutdown signal|lost communication with the server",
)


@lru_cache(maxsize=4096)
def is_infrastructure(headline: str, patterns: tuple[str, ...] = ()) -> bool:
    """`patterns` are the maintainers' own, in RE2."""
    ours = f"(?i){'|'.join(_FAULTS)}"
    return bool(headline) and any(re2.search(pattern, headline) for pattern in (ours, *patterns))
