import { checkFindings } from "../../../support/fixture";

suite("tf/gradient-without-kernel", () => {
  test("a gradient for the CPU that is sure to call an op for GPUs only", () =>
    checkFindings(`
      //- ops.cc
      REGISTER_OP("Lab>Mix").Input("x: float").Input("y: float").Output("z: float").SetShapeFn(f);
      REGISTER_OP("Lab>Join").Input("x: N * float").Attr("N: int").Output("z: float").SetShapeFn(f);
      REGISTER_KERNEL_BUILDER(Name("Lab>Mix").Device(DEVICE_CPU), Mix);
      REGISTER_KERNEL_BUILDER(Name("Lab>Join").Device(DEVICE_GPU), Join);
      //- grads.py
      import tensorflow as tf
      lib = tf.load_op_library(path)
      @tf.RegisterGradient("Lab>Mix")
      def mix(op, grad):
          if on_gpu:
              lib.lab_join([grad])
          return lib.lab_join([grad]), None
          #^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning tf/gradient-without-kernel
      @tf.RegisterGradient("Lab>Join")
      def join(op, grad):
          return lib.lab_mix(grad, grad)
    `));
});
