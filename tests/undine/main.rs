//! Tests through the library and the command line. One binary, so that it links once.

mod bodies;
mod checkpoints;
mod cli;
mod docs;
mod drivers;
mod empty_tank;
mod exports;
mod files;
mod flow;
mod folders;
mod fuzz;
mod incompressible;
mod liquids;
mod live;
mod motion;
mod packed;
mod physics;
mod pictures;
mod probes;
mod save_as;
mod scenes;
mod solids;
mod support;
mod tables;
mod window;
