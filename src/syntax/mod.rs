//! The lexer and parser of LLVM's text IR.
