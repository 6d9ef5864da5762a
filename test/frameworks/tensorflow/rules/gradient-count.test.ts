import { checkFindings } from "../../../support/fixture";

suite("tf/gradient-count", () => {
  test("one value for each input, unless one is a list", () =>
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
          if op.get_attr("a"):
              return grad * 2
              #^^^^^^^^^^^^^ error tf/gradient-count
          if op.get_attr("b"):
              return [grad, None, None]
              #^^^^^^^^^^^^^^^^^^^^^^^ error tf/gradient-count
          if op.get_attr("c"):
              return helper(grad)
          return [grad, None]
      @tf.RegisterGradient("Lab>Join")
      def join(op, grad):
          return grad, grad, grad
    `));
});
