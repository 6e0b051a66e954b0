//! What a run came to, as `--json` prints it.

use std::fmt;

use serde::Serialize;

use super::Session;
use crate::error::Result;
use crate::gpu::DeviceKind;
use crate::param::solver;
use crate::text;

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub device: String,
    pub device_kind: DeviceKind,
    pub particles: u64,
    pub spacing: f64,
    pub steps: u64,
    pub seconds: f64,
    pub step_seconds: f64,
    pub device_bytes: u64,
    pub mean_compression: f64,
    pub max_speed: f64,
    pub rms_speed: f64,
    pub energy: f64,
    pub state_hash: String,
    pub solids: Vec<SolidReport>,
    /// Why `solver.compression` does not hold, which only the run could show.
    #[serde(skip)]
    too_soft: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct SolidReport {
    pub name: String,
    /// Of its centre of mass.
    pub position: [f64; 3],
    /// From its start, as a quaternion: x, y, z, w.
    pub rotation: [f64; 4],
    pub velocity: [f64; 3],
    /// rad/s
    pub spin: [f64; 3],
    /// Of a free body.
    pub mass: Option<f64>,
}

impl Session {
    pub fn report(&self) -> Result<Report> {
        let (simulation, summary) = (&self.simulation, self.simulation.summary()?);
        let solids = simulation.model.scene.solids.iter().zip(simulation.poses(self.seconds())?.solids).map(
            |(solid, pose)| SolidReport {
                name: solid.name.clone(),
                position: pose.center.into(),
                rotation: glam::DQuat::from_mat3(&pose.placement.matrix3).into(),
                velocity: pose.velocity.into(),
                spin: pose.spin.into(),
                mass: solid.body.as_ref().map(|body| body.mass),
            },
        );
        let limits = simulation.live.limits(&simulation.model, &self.settings);
        Ok(Report {
            too_soft: limits
                .into_iter()
                .find(|limit| limit.param == &solver::compression)
                .map(|limit| limit.message),
            solids: solids.collect(),
            device: self.gpu.device.name.clone(),
            device_kind: self.gpu.device.kind,
            particles: simulation.count() as u64,
            spacing: simulation.model.spacing,
            steps: simulation.clock.steps,
            seconds: self.seconds(),
            step_seconds: self.stepping.as_secs_f64(),
            device_bytes: simulation.device_bytes(),
            mean_compression: summary.mean_compression,
            max_speed: summary.max_speed,
            rms_speed: summary.rms_speed,
            energy: summary.energy,
            state_hash: simulation.state_hash()?,
        })
    }
}

impl Report {
    /// Past the largest `solver.compression`.
    const CRUSHED: f64 = 0.25;

    pub fn warning(&self) -> Option<String> {
        let crushed = (self.mean_compression > Self::CRUSHED).then(|| format!("warning: the liquid is squeezed by {:.0}%, so the result is not physical: leave it room between the solids, or raise fluid.k", 100.0 * self.mean_compression));
        crushed.or_else(|| self.too_soft.as_ref().map(|message| format!("warning: {message}")))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (seconds, wall) = (text::short(self.seconds), text::short(self.step_seconds));
        writeln!(
            f,
            "{} particles on {} ({})",
            text::count(self.particles),
            self.device,
            text::bytes(self.device_bytes)
        )?;
        writeln!(f, "{seconds} s simulated in {} steps and {wall} s", text::count(self.steps))?;
        write!(
            f,
            "mean compression {:.2}%, greatest speed {} m/s",
            100.0 * self.mean_compression,
            text::short(self.max_speed)
        )
    }
}
