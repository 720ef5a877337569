//! Reading text however an editor saved it.
