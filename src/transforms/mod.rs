//! The five transforms.
