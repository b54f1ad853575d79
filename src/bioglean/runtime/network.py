"""Running ONNX graphs."""

import os
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from bioglean.arrays import Floats


class Network:
    """A graph with one output, run on one thread: the inputs are too small to share out."""

    def __init__(self, path: Path) -> None:
        # The official wheels send telemetry unless this is set before they are imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        # Plans for memory are kept for each shape of input, and nearly every shape is new.
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]

    def __call__(self, *inputs: NDArray[Any]) -> Floats:
        output: Floats = self._session.run(None, dict(zip(self._inputs, inputs, strict=True)))[0]
        return output
