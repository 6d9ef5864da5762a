- id: oplens
  name: OpLens
  description: Finds faulty PyTorch, TensorFlow, XLA and torch.onnx operator registrations.
  entry: oplens check --min-severity warning
  language: node
  # A fault lies between files, and deleting one can cause it, so the whole tree is always read.
  pass_filenames: false
  always_run: true
