- id: oplens
  name: OpLens
  description: Finds faulty PyTorch, TensorFlow, XLA and torch.onnx operator registrations.
  entry: scripts/pre-commit.mjs check --min-severity warning
  language: script
  # A fault lies between files, and deleting one can cause it, so the whole tree is always read.
  pass_filenames: false
  always_run: true
  # Without stages, it would run at every hook that is installed: again for the commit's message, and at each checkout.
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
