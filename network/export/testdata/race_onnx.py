"""Time an exported C model against ONNX Runtime on dense 784-300-100-10.

Prints the median CPU seconds for one row of: the C, ONNX Runtime, and a call
into ONNX Runtime that computes nothing. The three take turns.
"""

import ctypes
import itertools
import statistics
import sys
import time
from collections.abc import Callable

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

TURNS = 41
CALLS = 1000


def dense(widths: list[int]) -> Callable[[], None]:
    """Return CALLS runs of a ReLU network, or of Identity for a single width."""
    random = np.random.default_rng(1)
    nodes, constants, last = [], [], "inputs"
    for i, shape in enumerate(itertools.pairwise(widths)):
        for name, size in (f"w{i}", shape), (f"b{i}", shape[1:]):
            values = random.normal(0, 0.05, size).astype(np.float32)
            constants.append(numpy_helper.from_array(values, name))
        nodes.append(helper.make_node("Gemm", [last, f"w{i}", f"b{i}"], [f"sum{i}"]))
        last = f"sum{i}"
        if i < len(widths) - 2:
            nodes.append(helper.make_node("Relu", [last], [f"relu{i}"]))
            last = f"relu{i}"
    nodes.append(helper.make_node("Identity", [last], ["scores"]))
    inputs = helper.make_tensor_value_info("inputs", TensorProto.FLOAT, [1, widths[0]])
    scores = helper.make_tensor_value_info("scores", TensorProto.FLOAT, [1, widths[-1]])
    graph = helper.make_graph(nodes, "dense", [inputs], [scores], constants)
    opsets = [helper.make_opsetid("", 13)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=7)

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    row, answer = (
        onnxruntime.OrtValue.ortvalue_from_numpy(random.random((1, n), np.float32))
        for n in (widths[0], widths[-1])
    )
    binding = session.io_binding()
    binding.bind_ortvalue_input("inputs", row)
    binding.bind_ortvalue_output("scores", answer)

    def calls(_alive: object = (row, answer)) -> None:
        for _ in range(CALLS):
            session.run_with_iobinding(binding)

    return calls


def main(library_path: str) -> None:
    library = ctypes.CDLL(library_path)
    rivals = [lambda: library.predict(CALLS), dense([784, 300, 100, 10]), dense([1])]
    seconds: list[list[float]] = [[] for _ in rivals]
    for _ in range(TURNS):
        for rival, times in zip(rivals, seconds):
            start = time.process_time()
            rival()
            times.append((time.process_time() - start) / CALLS)
    print(*map(statistics.median, seconds))


if __name__ == "__main__":
    main(sys.argv[1])
