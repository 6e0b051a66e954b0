//! What stays constant through a run. It needs no device.

mod lattice;
mod notes;
mod obstacles;
pub mod resolution;
mod smoothing;
mod space;
mod supply;

use glam::{BVec3, DVec3};

pub use lattice::TIE_BREAK;
pub use obstacles::Obstacles;
pub use resolution::DEFAULT_PARTICLES;
pub use smoothing::{DEFAULT_SUPPORT, LatticeSums, SUPPORT_LIMITS, close_packed_weight};
pub use space::{SPACE, integral};

use self::lattice::Lattice;
use self::supply::Supply;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Shape};
use crate::param::{Method, Value, fluid};
use crate::scene::{Emitter, Scene, meshes};
use crate::text;

#[derive(Clone, Debug)]
pub struct Model {
    /// The scene at the start.
    pub scene: Scene,
    /// As the scene gives it. The lattice's may differ a little where liquid fills the tank.
    pub spacing: f64,
    pub lattice: Lattice,
    /// At the start.
    pub particles: u64,
    pub supply: Supply,
    /// The count that it was made for, if the scene leaves that open.
    pub auto_particles: u64,
    /// Of any point that the scene moves: of the tank, a solid or a jet.
    pub top_speed: f64,
    /// The liquid fills sealed containers. A bubble there keeps it from any suction.
    pub has_trace_of_air: bool,
    /// Of one particle, kg.
    pub mass: f64,
    /// Around where liquid comes from: the fills and the emitters.
    pub liquid: Bounds,
    /// Device positions count from here, near the liquid, where single precision is finest.
    pub origin: DVec3,
    /// What the user should know, though the scene runs.
    pub notes: Vec<String>,
}

impl Model {
    /// `auto_particles` is the count for a scene that leaves it open.
    pub fn new(scene: &Scene, auto_particles: u64) -> Result<Self> {
        scene.check()?;
        let spacing = resolution::spacing(scene, auto_particles)?;
        Self::at_spacing(scene, spacing, auto_particles)
    }

    pub(in crate::sim) fn at_spacing(scene: &Scene, spacing: f64, auto_particles: u64) -> Result<Self> {
        check_mesh_sizes(scene, spacing)?;
        let mut lattice = Lattice::new(scene, spacing);
        if let Some(fill) = lattice.overfull(scene) {
            let error = Error::input(format!(
                "fill.{fill} has too little room for its amount, at a spacing of {} m",
                text::short(spacing)
            ));
            return Err(scene.blame(
                &[&format!("fill.{fill}")],
                error.help(
                    "give less, or a larger shape; `volume` is in m³, and `share = 1` fills an empty shape",
                ),
            ));
        }
        let (particles, used) = lattice.count(scene);
        if particles == 0 && !scene.fills.is_empty() && scene.emitters.is_empty() {
            let error = Error::input(format!(
                "no particle fits in the fills at a spacing of {} m",
                text::short(spacing)
            ));
            return Err(resolution::blame(
                scene,
                error.help(notes::large_meshes(scene).next().unwrap_or(
                    "enlarge the fills, move them out of the solids, or lower fluid.spacing".into(),
                )),
            ));
        }
        lattice.share_out_containers(scene, particles);
        let volume = particles as f64 * SPACE.volume(lattice.spacing);
        let has_trace_of_air = Obstacles::new(scene).hold_a_trace_of_air(volume, spacing);
        let tank = scene.tank();
        let liquid = lattice
            .bounds(scene)
            .chain(scene.emitters.iter().map(Emitter::bounds))
            .reduce(Bounds::union)
            .unwrap_or(tank);
        let solids = scene.solids.iter().map(|solid| solid.motion.top_speed(solid.shape.bounds()));
        let top_speed = solids
            .chain(scene.emitters.iter().map(|emitter| emitter.speed))
            .fold(scene.motion.top_slosh(tank), f64::max);
        let supply = Supply::new(scene, lattice.spacing, particles);
        // The grid's rows start at a periodic face.
        let origin = DVec3::select(BVec3::from(scene.settings.domain.periodic), tank.min, liquid.center());
        let mass = scene.settings.fluid.ro0 * SPACE.volume(lattice.spacing);
        Ok(Self {
            scene: scene.clone(),
            spacing,
            lattice,
            particles,
            supply,
            auto_particles,
            top_speed,
            has_trace_of_air,
            mass,
            liquid,
            origin,
            notes: notes::of(scene, spacing, &used),
        })
    }

    /// The scene with its spacing written in, so that it comes to this model again anywhere.
    pub fn pinned_scene(&self) -> Scene {
        let mut scene = self.scene.clone();
        scene.set(&fluid::spacing, Value::Number(self.spacing));
        scene
    }

    /// The tank in device coordinates.
    pub fn tank(&self) -> Bounds {
        self.scene.tank().moved(-self.origin)
    }

    /// What the positions of a frame count from: [0, 0, 0], unless single precision would then round them
    /// by a thousandth of a spacing. Files of such a far scene have double precision.
    pub fn frame_origin(&self) -> DVec3 {
        let rounding = self.origin.abs().max_element() * f64::from(f32::EPSILON);
        if rounding > 1e-3 * self.spacing { self.origin } else { DVec3::ZERO }
    }

    pub fn periodic(&self) -> [bool; 3] {
        self.scene.settings.domain.periodic
    }

    /// Whether the kernels must know of solids and drains.
    pub fn has_objects(&self) -> bool {
        !(self.scene.solids.is_empty() && self.scene.drains.is_empty())
    }

    pub fn is_incompressible(&self) -> bool {
        self.scene.settings.solver.method == Method::Dfsph
    }

    pub fn has_bodies(&self) -> bool {
        self.scene.solids.iter().any(|solid| solid.body.is_some())
    }

    /// The distance between particles at rest at this rest density.
    pub fn rest_spacing(&self, ro0: f64) -> f64 {
        SPACE.side(self.mass / ro0)
    }

    /// Particles along the side of a cube that holds them all: about the steps that sound takes to
    /// cross the liquid.
    pub fn particles_across(&self) -> f64 {
        SPACE.side(self.particles as f64 + self.supply.typical)
    }

    /// The share of such a crossing that one step is.
    pub fn per_crossing(&self) -> f64 {
        self.particles_across().max(10.0).recip()
    }

    /// The greatest speed that the scene gives anything.
    pub fn fastest_at_start(&self) -> f64 {
        let bodies = self.scene.solids.iter().filter_map(|solid| {
            let body = solid.body.as_ref()?;
            Some(body.velocity.length() + body.spin.length() * solid.shape.bounds().size().length() / 2.0)
        });
        self.scene
            .fills
            .iter()
            .map(|fill| fill.top_speed(self.scene.tank()))
            .chain(bodies)
            .fold(self.top_speed, f64::max)
    }
}

fn check_mesh_sizes(scene: &Scene, spacing: f64) -> Result<()> {
    for id in scene.objects.iter().map(|object| object.id) {
        if let Some(Shape::Mesh(placed)) = scene.shape_of(id)
            && placed.bounds().size().max_element() < spacing
        {
            let (message, help) = meshes::misfit(
                &placed,
                scene.tank(),
                &format!("smaller than a particle of {} m", text::short(spacing)),
            );
            return Err(scene.blame(&[&id.to_string()], Error::input(format!("{id}: {message}")).help(help)));
        }
    }
    Ok(())
}
