import { checkFindings } from "../../../support/fixture";

suite("onnx/wrong-exporter", () => {
  test("an export of a model that surely calls the op", () =>
    checkFindings(`
      //- model.py
      import torch
      @torch.library.custom_op("demo::f", mutates_args=())
      def f(x: torch.Tensor, n: int = 1) -> torch.Tensor: return x + 1
      torch.onnx.register_custom_op_symbolic("demo::f", lambda g, x, n: x, 9)
      class Net(torch.nn.Module):
          def forward(self, x):
              return f(x)
      //- export.py
      import torch
      from model import Net
      torch.onnx.export(Net(), x)
      #^^^^^^^^^^^^^^^^^^^^^^^^^ error onnx/wrong-exporter
      torch.onnx.export(Net(), x, dynamo=True)
      #^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error onnx/wrong-exporter
      torch.onnx.export(Net(), x, dynamo=False)
      torch.onnx.export(Net(), x, **options)
    `));

  test("a hint where the model is not known", () =>
    checkFindings(`
      //- model.py
      import torch
      @torch.library.custom_op("demo::f", mutates_args=())
      def f(x: torch.Tensor, n: int = 1) -> torch.Tensor: return x + 1
      torch.onnx.register_custom_op_symbolic("demo::f", lambda g, x, n: x, 9)
      y = f(x)
      def export(model):
          torch.onnx.export(model, x)
          #^^^^^^^^^^^^^^^^^^^^^^^^^ hint onnx/wrong-exporter
    `));
});
