const HEADER = /\.(?:h|hh|hpp|hxx|h\+\+|cuh|inc|inl|ipp|tcc|tpp|def)$/i;
const SOURCE = /\.(?:c|cc|cpp|cxx|c\+\+|cppm|cu|hip|mm|sycl)$/i;

export const isHeader = (file: string): boolean => HEADER.test(file);
export const isSource = (file: string): boolean => SOURCE.test(file);
export const isCpp = (file: string): boolean => isSource(file) || isHeader(file);
