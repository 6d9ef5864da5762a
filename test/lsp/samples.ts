export const DEFINITIONS = `TORCH_LIBRARY(demo, m) {
  m.def("scale(Tensor x, float by) -> Tensor");
}
`;

export const kernel = (name: string, key = "CPU", op = "scale") => `TORCH_LIBRARY_IMPL(demo, ${key}, m) {
  m.impl("${op}", ${name});
}
`;

export const CONFLICT = { "ops.cpp": DEFINITIONS, "a.cpp": kernel("slow"), "b.cpp": kernel("fast") };
export const CONFLICT_PLACES = ["a.cpp:2 torch/overridden-kernel", "b.cpp:2 torch/overridden-kernel"];

/** One PyTorch op in C++, Python and YAML, and one TensorFlow op in C++, Python, a graph and an ops list. */
export const EVERY_LANGUAGE = `
  //- ops.cpp
  TORCH_LIBRARY(demo, m) {
    m.def("scale(Tensor x) -> Tensor");
    m.def("scale.out(Tensor x, *, Tensor(a!) out) -> Tensor(a!)");
  }
  TORCH_LIBRARY_IMPL(demo, CPU, m) {
    m.impl("scale", scale_cpu);
    m.impl("demo::scale.out", scale_out_cpu);
  }
  //- fakes.py
  import torch
  @torch.library.register_fake("demo::scale")
  def scale_fake(x):
      return torch.empty_like(x)
  //- export.py
  import torch
  def scale_symbolic(g, x):
      return g.op("Identity", x)
  torch.onnx.register_custom_op_symbolic("demo::scale", scale_symbolic, 13)
  //- model.py
  import torch, tensorflow as tf
  y = torch.ops.demo.scale(x)
  z = torch.ops.aten.add.Tensor(x, y)
  w = tf.raw_ops.Boost(x=x)
  //- boost.cc
  REGISTER_OP("Boost").Attr("T: {half, float, double}").Input("x: T").Output("y: T").SetShapeFn(Same);
  #define REGISTER(T) \\
    REGISTER_KERNEL_BUILDER(Name("Boost").Device(DEVICE_CPU).TypeConstraint<T>("T"), BoostOp<T>);
  TF_CALL_float(REGISTER);
  TF_CALL_double(REGISTER);
  //- model.pbtxt
  node { name: "boost" op: "Boost" attr { key: "T" value { type: DT_FLOAT } } }
  //- mobile.ops_list
  [["Boost", "BoostOp<float>"]]
  //- xla_native_functions.yaml
  backend: XLA
  cpp_namespace: torch_xla
  supported:
    - abs
`;
