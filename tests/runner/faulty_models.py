"""A model for each verdict and stage. Each fault is one that authors of custom operators really make."""

import os
import random
import signal

import torch

LIBRARY = torch.library.Library("faulty", "DEF")


def operator(name, real, fake, schema="(Tensor x) -> Tensor"):
    LIBRARY.define(name + schema)
    LIBRARY.impl(name, real, "CPU")
    LIBRARY.impl(name, fake, "Meta")
    return getattr(torch.ops.faulty, name)


def model(function):
    return lambda: (function, (torch.randn(4, 8),))


# The compiler is told the wrong shape, an alias that it cannot functionalize, and the wrong strides.
wrong_shape = operator("wrong_shape", torch.clone, lambda x: x.new_empty(3, 3))
alias = operator("alias", lambda x: x[:], lambda x: x[:], "(Tensor(a) x) -> Tensor(a)")
wrong_strides = operator("wrong_strides", lambda x: x.t().contiguous().t(), torch.empty_like)

MODELS = {
    "sound": model(lambda x: x @ x.t()),
    "breaks_dynamo": model(lambda x: wrong_shape(x) @ x.t()),
    "breaks_aot": model(lambda x: alias(x @ x.t()) @ x),
    "breaks_inductor": model(lambda x: wrong_strides(x) @ x.t()),
    "inaccurate": model(lambda x: x @ x.t() if torch.compiler.is_compiling() else -x @ x.t()),
    "breaks_eager": model(lambda x: x @ x),
    "unsteady": model(lambda x: x * random.SystemRandom().random()),
    "dies": model(lambda x: os.kill(os.getpid(), signal.SIGKILL)),
}
