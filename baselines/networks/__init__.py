"""Playing a network without torch: weights files, the layers, ONNX, and the packaged networks."""
