"""Running learned models: the shipped ONNX networks, and small MLPs over named features."""
