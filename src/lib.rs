//! Undine simulates liquids with SPH on any OpenCL device.
//!
//! Data goes one way: file → [`scene::Scene`] → [`sim::Model`] → the state on the device → a vertex
//! buffer or files. Each module uses only those above it in this list.

pub mod error;
pub mod files;
pub mod text;

pub mod param;

pub mod geometry;

pub mod gpu;

pub mod scene;

pub mod sim;

pub mod output;

pub mod session;

pub mod validate;

pub mod render;

pub mod runner;

pub mod ui;

pub mod app;

pub mod cli;
