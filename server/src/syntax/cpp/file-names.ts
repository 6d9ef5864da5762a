const HEADER = /\.(?:h|hh|hpp|hxx|h\+\+|cuh|inc|inl|ipp|tcc|tpp|def|muh|mluh|cuhpp)$/i;
/** The last are the endings that vendors of accelerators give to their dialects of CUDA. */
const SOURCE = /\.(?:c|cc|cpp|cxx|c\+\+|cppm|cu|hip|mm|sycl|ixx|mu|mlu|su|maca|xpu|kps|cce|asc|tops)$/i;

export const isHeader = (file: string): boolean => HEADER.test(file);
export const isSource = (file: string): boolean => SOURCE.test(file);
export const isCpp = (file: string): boolean => isSource(file) || isHeader(file);
