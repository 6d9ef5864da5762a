/** Compiles each source into a library and loads it. `torch.utils.cpp_extension.load` would need ninja. */
export const BUILD = `
import ctypes, json, os, subprocess, sys, torch
from torch.utils import cpp_extension

def build(source):
    library = os.path.abspath(source + ".so")
    compiler = (["nvcc", "-Xcompiler=-fPIC"] if source.endswith(".cu")
                else [os.environ.get("CXX", "c++"), "-fPIC", "-Werror=return-type"])
    subprocess.run(
        [*compiler, "-std=c++20", "-shared", source, "-o", library,
         f"-D_GLIBCXX_USE_CXX11_ABI={int(torch.compiled_with_cxx11_abi())}",
         *("-I" + path for path in [*cpp_extension.include_paths(), sys.prefix + "/include"]),
         *("-L" + path for path in cpp_extension.library_paths()), "-lc10", "-ltorch_cpu"],
        check=True)
    torch.ops.load_library(library)
    return library
`;
