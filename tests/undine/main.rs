//! Tests through the library and the command line. One binary, so that it links once.

mod cli;
mod live;
mod motion;
mod physics;
mod scenes;
mod support;
mod window;
