REGISTER_OP("Relu").Input("x: float").Output("y: float");
