"""The int8 form of a shim's network, which is derived again whenever the weights change."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from thinc.api import PyTorchShim

from ..networks import int8
from .threads import torch_threads


class Int8Shim(PyTorchShim):
    _derived: tuple[Any, Any] = (None, None)  # The network, and its int8 form.

    def fastest(self) -> Any:
        """The network for inference: in int8 on an x86 CPU, and else as it is."""
        if next(self._model.parameters()).device.type != "cpu" or not int8.is_supported():
            return self._model.eval()
        if self._derived[0] is not self._model:
            with torch_threads(1):  # Sums must not depend on the number of threads.
                self._derived = self._model, self.derive(self._model)
        return self._derived[1]

    def derive(self, network: Any) -> Any:
        return int8.to_int8(network)

    def forget_int8(self) -> None:
        self._derived = None, None

    def finish_update(self, optimizer: Any) -> None:
        self.forget_int8()
        super().finish_update(optimizer)

    @contextmanager
    def use_params(self, params: Any) -> Iterator[None]:
        self.forget_int8()
        with super().use_params(params):
            yield
        self.forget_int8()

    def __getstate__(self) -> dict[str, Any]:
        """Packed weights can't be copied."""
        return {name: value for name, value in vars(self).items() if name != "_derived"}
