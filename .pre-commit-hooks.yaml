- id: oplens
  name: OpLens
  description: Finds faulty PyTorch, TensorFlow, XLA and torch.onnx operator registrations.
  entry: scripts/pre-commit.mjs check --min-severity warning
  language: script
  # A fault lies between files, and deleting one can cause it, so the whole tree is always read.
  pass_filenames: false
  always_run: true
