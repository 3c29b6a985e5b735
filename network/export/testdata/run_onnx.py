"""Check each N.onnx of a folder, run it on N.rows, and print its scores on a line."""

import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime


def run(path: Path) -> None:
    model = onnx.load(path)
    onnx.checker.check_model(model, full_check=True)
    assert all(node.domain == "" and node.op_type != "IsNaN" for node in model.graph.node)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options)
    (declared,) = session.get_inputs()
    values = np.fromfile(path.with_suffix(".rows"), np.float32)
    rows = values.reshape(-1, declared.shape[1])
    scores, *others = session.run(None, {declared.name: rows})
    alone = session.run(None, {declared.name: rows[:1]})[0]
    np.testing.assert_allclose(alone, scores[:1], atol=1e-4)
    for probabilities in others:
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        softmax = odds / odds.sum(axis=1, keepdims=True)
        np.testing.assert_allclose(probabilities, softmax, atol=1e-5)
    schema = session.get_modelmeta().custom_metadata_map["coppice.schema"]
    path.with_suffix(".schema").write_bytes(schema.encode())
    print(*scores.ravel().tolist())


if __name__ == "__main__":
    for model_path in sorted(Path(sys.argv[1]).glob("*.onnx")):
        run(model_path)
