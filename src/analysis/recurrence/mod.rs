//! Descriptors of loop-header phis.
