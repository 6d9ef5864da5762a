import { checkFindings } from "../../../support/fixture";

suite("tf/undefined-op, for a gradient", () => {
  test("a name that is no op's and no override map's", () =>
    checkFindings(`
      //- ops.cc
      REGISTER_OP("Lab>Mix").Input("x: float").Input("y: float").Output("z: float").SetShapeFn(f);
      REGISTER_OP("Lab>Join").Input("x: N * float").Attr("N: int").Output("z: float").SetShapeFn(f);
      REGISTER_KERNEL_BUILDER(Name("Lab>Mix").Device(DEVICE_CPU), Mix);
      REGISTER_KERNEL_BUILDER(Name("Lab>Join").Device(DEVICE_GPU), Join);
      //- grads.py
      import tensorflow as tf
      lib = tf.load_op_library(path)
      tf.RegisterGradient("Mix")(f)
      #^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning tf/undefined-op
      tf.no_gradient("Gone")
      #^^^^^^^^^^^^^^^^^^^^ hint tf/undefined-op
      tf.RegisterGradient("Clipped")(f)
      //- use.py
      def run(graph):
          with graph.gradient_override_map({"Identity": "Clipped"}):
              pass
    `));
});
