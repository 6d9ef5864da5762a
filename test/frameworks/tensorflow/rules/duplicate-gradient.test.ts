import { checkFindings } from "../../../support/fixture";

suite("tf/duplicate-gradient", () => {
  test("a second one for a name, TensorFlow's own included, unless it is guarded", () =>
    checkFindings(`
      //- ops.cc
      REGISTER_OP("Lab>Mix").Input("x: float").Input("y: float").Output("z: float").SetShapeFn(f);
      REGISTER_OP("Lab>Join").Input("x: N * float").Attr("N: int").Output("z: float").SetShapeFn(f);
      REGISTER_KERNEL_BUILDER(Name("Lab>Mix").Device(DEVICE_CPU), Mix);
      REGISTER_KERNEL_BUILDER(Name("Lab>Join").Device(DEVICE_GPU), Join);
      //- grads.py
      import tensorflow as tf
      lib = tf.load_op_library(path)
      tf.no_gradient("Lab>Mix")
      tf.RegisterGradient("Lab>Mix")(f)
      #^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error tf/duplicate-gradient
      tf.no_gradient("Abs")
      #^^^^^^^^^^^^^^^^^^^ error tf/duplicate-gradient
      try:
          tf.RegisterGradient("Neg")(f)
      except KeyError:
          pass
    `));
});
