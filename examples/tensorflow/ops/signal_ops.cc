// Hover over an op's name to see its kernels, by device and type.

#include "tensorflow/core/framework/common_shape_fns.h"
#include "tensorflow/core/framework/op.h"

namespace tensorflow {

REGISTER_OP("Demo>Rescale")
    .Input("signal: T")
    .Input("factor: float")
    .Output("rescaled: T")
    .Attr("T: {float, double, int32}")
    .SetShapeFn(shape_inference::UnchangedShape);

REGISTER_OP("Demo>Rectify")
    .Input("signal: T")
    .Output("rectified: T")
    .Attr("T: realnumbertype")
    .SetShapeFn(shape_inference::UnchangedShape);

}  // namespace tensorflow
