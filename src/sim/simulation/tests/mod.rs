//! Each stage on the device against plain brute force, and the fills against their definition.

mod fills;
mod reference;
mod stages;
