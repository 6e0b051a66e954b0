//! Looking at the liquid: its vertices, its particles, and a few numbers that sum it up.

use glam::{DAffine3, DQuat, DVec3, DVec4, Vec4};

use super::Simulation;
use super::particles::{CHUNK, chunks};
use super::solids;
use super::structs::{Moment, Pose, Sample};
use crate::error::Result;
use crate::gpu::{Buffer, Gpu, Group, Kernel, Program};
use crate::param::Field;

pub struct Observer {
    write_vertices: Kernel,
    write_samples: Kernel,
    summarise: Kernel,
    pub(super) count_in_bins: Kernel,
    totals: Buffer<Vec4>,
}

impl Observer {
    pub fn new(gpu: &Gpu, program: &Program) -> Result<Self> {
        let kernel = |name| Kernel::new(program, name, "observe");
        Ok(Self {
            write_vertices: kernel("write_vertices")?,
            write_samples: kernel("write_samples")?,
            count_in_bins: kernel("count_in_bins")?,
            summarise: kernel("summarise")?,
            totals: Buffer::new(gpu, gpu.team_count())?,
        })
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    /// The mean of max(ρ/ro0 − 1, 0).
    pub mean_compression: f64,
    pub max_speed: f64,
    pub rms_speed: f64,
    /// Kinetic and potential, J. The potential counts from the tank's lowest corner.
    pub energy: f64,
}

/// The particles at one time.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// What the positions count from: [0, 0, 0], but for a scene that is too far from there for single precision.
    pub origin: DVec3,
    pub particles: Vec<Sample>,
    pub ids: Vec<u32>,
    /// The number of each one's liquid, and its dye. Empty for plain liquid.
    pub tints: Vec<(u32, f32)>,
}

impl Frame {
    pub fn liquid_of(&self, index: usize) -> u32 {
        self.tints.get(index).map_or(0, |(liquid, _)| *liquid)
    }
}

/// Where the tank and the solids are at one time.
#[derive(Clone, Debug)]
pub struct Poses {
    /// From the scene's coordinates at rest to where the tank has taken them.
    pub tank: DAffine3,
    pub solids: Vec<SolidPose>,
}

#[derive(Clone, Copy, Debug)]
pub struct SolidPose {
    /// From the coordinates that its shape was given in to where it now is.
    pub placement: DAffine3,
    /// Its centre of mass, or else the middle of its bounds.
    pub center: DVec3,
    pub velocity: DVec3,
    /// rad/s
    pub spin: DVec3,
}

impl Simulation {
    pub fn poses(&self, time: f64) -> Result<Poses> {
        let (moment, origin) = (self.clock.moment(time), self.model.origin);
        let tank = DAffine3::from_translation(origin) * moment.tank.placement();
        let bodies = self.state.world.bodies.read(0..self.model.scene.solids.len())?;
        let solids = self.model.scene.solids.iter().zip(bodies).map(|(solid, body)| {
            let own = DAffine3::from_translation(-solids::pivot(solid));
            let placement = tank * body.pose.rewound(moment.rewind).placement() * own;
            let middle = solid.center();
            let (center, spin) =
                (placement.transform_point3(middle), tank.transform_vector3(body.pose.spin.as_dvec3()));
            let carried = moment.tank.velocity.as_dvec3()
                + moment.tank.spin.as_dvec3().cross(center - tank.translation);
            let velocity = tank.transform_vector3(body.pose.velocity.as_dvec3())
                + spin.cross(placement.transform_vector3(own.transform_point3(middle)));
            SolidPose {
                placement,
                center,
                velocity: carried + velocity,
                spin: spin + moment.tank.spin.as_dvec3(),
            }
        });
        Ok(Poses { tank: tank * DAffine3::from_translation(-origin), solids: solids.collect() })
    }

    /// Enqueues the kernel that writes each particle at `time` as x, y, z (from the model's origin)
    /// and its `field`.
    pub fn write_vertices(&self, time: f64, field: Field, vertices: &Buffer<Vec4>) -> Result<()> {
        let moment = self.clock.moment(time);
        self.observer.write_vertices.launch(
            self.count(),
            &[
                &self.at(&moment),
                &(field as u32),
                &u32::from(self.traits().is_some()),
                self.state.liquids.traits(),
                vertices,
            ],
        )
    }

    /// The same in the tank's frame, with the density.
    pub fn write_points(&self, time: f64, points: &Buffer<Vec4>) -> Result<()> {
        let moment = Moment { tank: Pose::at_rest(DVec3::ZERO, DQuat::IDENTITY), ..self.clock.moment(time) };
        self.observer.write_vertices.launch(
            self.count(),
            &[&self.at(&moment), &(Field::Density as u32), &0u32, self.state.liquids.traits(), points],
        )
    }

    /// Reads the particles at `time`, which lies within the last step.
    pub fn frame(&self, time: f64) -> Result<Frame> {
        let (moment, count) = (self.clock.moment(time), self.count());
        let mut frame = Frame {
            origin: self.model.frame_origin(),
            particles: bytemuck::zeroed_vec(count),
            ids: self.state.particles.id.read(0..count)?,
            tints: Vec::new(),
        };
        let samples = Buffer::<Sample>::new(&self.gpu, count.min(CHUNK))?;
        for chunk in chunks(count) {
            let (first, len) = (chunk.start as u32, chunk.len() as u32);
            self.observer.write_samples.launch(chunk.len(), &[&self.at(&moment), &first, &len, &samples])?;
            samples.read_into(0, &mut frame.particles[chunk])?;
        }
        for (particle, traits) in frame
            .particles
            .iter_mut()
            .zip(self.traits().map(|traits| traits.read(0..count)).transpose()?.unwrap_or_default())
        {
            particle.density *= traits.x;
            frame.tints.push((traits.z as u32, traits.w));
        }
        for particle in &mut frame.particles {
            particle.position = (particle.position.as_dvec3() + (self.model.origin - frame.origin)).as_vec3();
        }
        Ok(frame)
    }

    /// See `kernels/liquids/traits.cl`. `None` for plain liquid.
    pub fn traits(&self) -> Option<&Buffer<Vec4>> {
        self.state.liquids.mixture.as_ref().map(|mixture| &mixture.traits)
    }

    pub fn summary(&self) -> Result<Summary> {
        let (moment, teams) = (self.clock.moment(self.clock.seconds()), self.gpu.team_count());
        self.observer
            .summarise
            .launch_teams(teams, &[&self.at(&moment), self.state.liquids.traits(), &self.observer.totals])?;
        let totals = self.observer.totals.read(0..teams)?;
        let count = self.count().max(1) as f64;
        let [compression, speed_squared, potential, _] =
            (totals.iter().map(|team| team.as_dvec4()).sum::<DVec4>() / count).into();
        Ok(Summary {
            mean_compression: compression,
            max_speed: totals.iter().map(|team| f64::from(team.w)).fold(0.0, f64::max).sqrt(),
            rms_speed: speed_squared.sqrt(),
            energy: self.model.mass * count * (speed_squared / 2.0 + potential),
        })
    }

    /// Equal for equal bits of every particle's state.
    pub fn state_hash(&self) -> Result<String> {
        Ok(format!("{:016x}", self.state.particles.hash(self.count())?))
    }

    /// `SAMPLE_ARGUMENTS`
    pub(super) fn at<'a>(&'a self, moment: &'a Moment) -> Group<'a, 9> {
        let (state, p) = (&self.state, &self.state.particles);
        Group([
            &state.params,
            moment,
            &state.status,
            &p.position,
            &p.sorted_velocity,
            &p.velocity,
            &p.surface,
            &p.nearest_solid,
            &state.world.bodies,
        ])
    }
}
