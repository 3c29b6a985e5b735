"""Time an exported C model against ONNX Runtime on the same network.

Usage: race_onnx.py MODEL.so MODEL.onnx

Prints the median CPU seconds for one row of: the C, ONNX Runtime, and a call
into ONNX Runtime that computes nothing. The three take turns.
"""

import ctypes
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime
from onnx import TensorProto, helper

TURNS = 21
CALLS = 200


def nothing() -> bytes:
    ends = [helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, 1]) for name in "ab"]
    graph = helper.make_graph([helper.make_node("Identity", ["a"], ["b"])], "nothing", ends[:1], ends[1:])
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=7).SerializeToString()


def runner(model: bytes) -> Callable[[], None]:
    """Return CALLS runs on one thread, with the row and the answer bound beforehand."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)
    source, result = session.get_inputs()[0], session.get_outputs()[0]
    random = np.random.default_rng(1)
    row, answer = (
        onnxruntime.OrtValue.ortvalue_from_numpy(random.integers(0, 256, (1, *end.shape[1:])).astype(np.float32))
        for end in (source, result)
    )
    binding = session.io_binding()
    binding.bind_ortvalue_input(source.name, row)
    binding.bind_ortvalue_output(result.name, answer)

    def calls(_alive: object = (row, answer)) -> None:
        for _ in range(CALLS):
            session.run_with_iobinding(binding)

    return calls


def main(library_path: str, model_path: str) -> None:
    library = ctypes.CDLL(library_path)
    rivals = [lambda: library.predict(CALLS), runner(Path(model_path).read_bytes()), runner(nothing())]
    seconds: list[list[float]] = [[] for _ in rivals]
    for _ in range(TURNS):
        for rival, times in zip(rivals, seconds):
            start = time.process_time()
            rival()
            times.append((time.process_time() - start) / CALLS)
    print(*map(statistics.median, seconds))


if __name__ == "__main__":
    main(*sys.argv[1:])
