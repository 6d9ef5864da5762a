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

  test("an export that is a fallback, or that only some releases get to, is not judged", () =>
    checkFindings(`
      //- model.py
      import inspect, torch
      @torch.library.custom_op("demo::f", mutates_args=())
      def f(x: torch.Tensor) -> torch.Tensor: return x + 1
      torch.onnx.register_custom_op_symbolic("demo::f", lambda g, x: x, 9)
      class Net(torch.nn.Module):
          def forward(self, x):
              return f(x)
      try:
          torch.onnx.export(Net(), x, dynamo=False)
      except TypeError:
          torch.onnx.export(Net(), x)
      def returning(x):
          try:
              return torch.onnx.export(Net(), x, dynamo=False)
          except TypeError:
              pass
          return torch.onnx.export(Net(), x)
      HAS_CHOICE = "dynamo" in inspect.signature(torch.onnx.export).parameters
      if HAS_CHOICE:
          torch.onnx.export(Net(), x, dynamo=False)
      else:
          torch.onnx.export(Net(), x)
      def cleaning_up(x, opset_version):
          try:
              torch.onnx.export(Net(), x)
              #^^^^^^^^^^^^^^^^^^^^^^^^^ error onnx/wrong-exporter
          finally:
              pass
    `));

  test("an op that onnxscript translates needs no table", () =>
    checkFindings(`
      //- model.py
      import torch
      @torch.library.custom_op("torchvision::nms", mutates_args=())
      def nms(x: torch.Tensor) -> torch.Tensor: return x + 1
      torch.onnx.register_custom_op_symbolic("torchvision::nms", lambda g, x: x, 11)
      class Net(torch.nn.Module):
          def forward(self, x):
              return nms(x)
      torch.onnx.export(Net(), x)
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
