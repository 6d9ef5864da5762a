import { checkFindings } from "../../../support/fixture";

suite("xla/no-lowering", () => {
  test("an op that a compiled function is sure to call", () =>
    checkFindings(`
      //- ops.cc
      REGISTER_OP("Lab>Mix").Input("x: float").Input("y: float").Output("z: float").SetShapeFn(f);
      REGISTER_OP("Lab>Join").Input("x: N * float").Attr("N: int").Output("z: float").SetShapeFn(f);
      REGISTER_KERNEL_BUILDER(Name("Lab>Mix").Device(DEVICE_CPU), Mix);
      REGISTER_KERNEL_BUILDER(Name("Lab>Join").Device(DEVICE_GPU), Join);
      //- grads.py
      import tensorflow as tf
      lib = tf.load_op_library(path)
      def helper(x):
          return lib.lab_mix(x, x)
          #^^^^^^^^^^^^^^^^^^^^^^ error xla/no-lowering
      def step(x):
          if x.shape.rank:
              lib.lab_join([x])
          with tf.init_scope():
              lib.lab_join([x])
          return tf.raw_ops.Tanh(x=helper(x))
      compiled = tf.function(step, jit_compile=True)
      @tf.function(jit_compile=use_xla)
      def maybe(x):
          return lib.lab_join([x])
    `));

  test("nothing where a registrar of the project's own may lower the op", () =>
    checkFindings(`
      //- ops.cc
      REGISTER_OP("Mix").Input("x: float").Output("z: float").SetShapeFn(f);
      static kernel_factory::OpKernelRegistrar cpu(register_kernel::Name("Mix").Device("CPU").Build(), "Mix", make);
      //- xla.cc
      struct Registrar {
        Registrar(string op, Factory make) { new XlaOpRegistrar(XlaOpRegistrationBuilder::Name(op).Build(make)); }
      };
      static Registrar mix("Mix", make);
      //- model.py
      import tensorflow as tf
      lib = tf.load_op_library(path)
      @tf.function(jit_compile=True)
      def step(x):
          return lib.mix(x)
    `));
});
