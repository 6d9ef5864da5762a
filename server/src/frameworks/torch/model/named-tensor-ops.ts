import { splitOpName } from "./op-name";

/** The `aten` ops of named tensors, which PyTorch 2.7 has and 2.14 has dropped: for each overload, its ops. */
const OPS_BY_OVERLOAD: ReadonlyMap<string, string> = new Map(
  Object.entries({
    "": "align_as align_tensors align_to refine_names rename rename_",
    Dimname: `_sparse_log_softmax _sparse_softmax diagonal log_softmax select size softmax stride transpose
      unbind unflatten`,
    DimnameList: "flatten",
    DimnameList_out: "sum",
    Dimname_Scalar: "index_fill index_fill_",
    Dimname_Tensor: "index_fill index_fill_",
    Dimname_out: "prod",
    correction_names: "std std_mean var var_mean",
    correction_names_out: "std var",
    dim_Dimname: "prod",
    dim_DimnameList: "sum",
    dimname: `all any argsort cummax cummin cumprod cumprod_ cumsum cumsum_ gather index_add index_copy
      index_copy_ index_select kthvalue logcumsumexp mode scatter_add sort squeeze squeeze_`,
    dimname_out: "all any cummax cummin cumprod cumsum gather index_select kthvalue logcumsumexp mode",
    dimname_src: "scatter",
    dimname_stable: "sort",
    dimname_value: "scatter",
    dimname_values: "sort",
    dimname_values_stable: "sort",
    ellipsis_idx: "align_to",
    generator_with_names: "rand randn",
    generator_with_names_out: "rand randn",
    named_out_dim: "flatten",
    names: "cat concat concatenate empty full logsumexp ones rand randn zeros",
    names_ScalarOpt_dim: "norm",
    names_ScalarOpt_dim_dtype: "norm",
    names_dim: "max mean median min nanmedian std std_mean var var_mean",
    names_dim_max: "max",
    names_dim_min: "min",
    names_dim_values: "median nanmedian",
    names_dtype_out: "norm",
    names_out: "cat concat concatenate empty full logsumexp mean norm ones rand randn std var zeros",
    using_names: "flatten",
  }),
);

export function isNamedTensorOp(op: string): boolean {
  const { namespace, name, overload } = splitOpName(op);
  return namespace === "aten" && (OPS_BY_OVERLOAD.get(overload)?.split(/\s+/).includes(name) ?? false);
}
