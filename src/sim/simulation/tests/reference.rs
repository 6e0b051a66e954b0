//! The method in double precision: every pair, every wall image and every periodic copy, with no grid.

use glam::{DMat3, DVec3};

use crate::sim::Simulation;

#[derive(Clone, Copy, Debug)]
pub struct Particle {
    pub position: DVec3,
    pub velocity: DVec3,
    /// What viscosity sees of the velocity: less along a wall, in an image.
    pub slip: DVec3,
    /// Takes a vector of the original into an image.
    pub flip: DVec3,
    pub density: f64,
    pub pressure: f64,
    /// As the step before found them.
    pub jitter: DVec3,
    pub agitation: f64,
}

pub struct Reference<'a> {
    pub simulation: &'a Simulation,
    pub particles: Vec<Particle>,
}

fn wendland(q: f64) -> f64 {
    (1.0 - q).max(0.0).powi(4) * (1.0 + 4.0 * q)
}

/// −dW/dq over q, by a difference.
fn wendland_slope(q: f64) -> f64 {
    let q = q.max(1e-4);
    (wendland(q - 1e-7) - wendland(q + 1e-7)) / 2e-7 / q
}

impl Reference<'_> {
    fn h(&self) -> f64 {
        self.simulation.live.h()
    }

    /// Σ f over a cubic lattice at the rest spacing.
    fn on_lattice(&self, f: impl Fn(DVec3) -> f64) -> f64 {
        let points = (0..11 * 11 * 11)
            .map(|n| DVec3::new((n % 11) as f64, (n / 11 % 11) as f64, (n / 121) as f64) - 5.0);
        points.map(|point| f(point * self.simulation.live.spacing)).sum()
    }

    /// Each particle with its index, then its copies beyond the faces that are within 2h of the tank.
    pub fn with_images(&self, mirrors: bool) -> Vec<(usize, Particle)> {
        let (tank, live) = (self.simulation.model.tank(), &self.simulation.live);
        let mut all: Vec<_> = self.particles.iter().copied().enumerate().collect();
        for axis in 0..3 {
            let periodic = self.simulation.model.periodic()[axis];
            for (index, particle) in all.clone().into_iter().filter(|_| periodic || mirrors) {
                for (face, across) in
                    [(tank.min[axis], tank.size()[axis]), (tank.max[axis], -tank.size()[axis])]
                {
                    let mut image = particle;
                    if periodic {
                        image.position[axis] += across;
                    } else {
                        image.position[axis] = 2.0 * face - particle.position[axis];
                        image.slip *= 1.0 - 2.0 * live.friction;
                        image.slip[axis] = particle.slip[axis];
                        image.velocity[axis] = -particle.velocity[axis];
                        image.flip[axis] = -particle.flip[axis];
                    }
                    all.extend(
                        ((particle.position[axis] - face).abs() < 2.01 * self.h()).then_some((index, image)),
                    );
                }
            }
        }
        all
    }

    pub fn densities(&self) -> Vec<f64> {
        let (all, h) = (self.with_images(true), self.h());
        let scale = self.simulation.live.ro0 / self.on_lattice(|point| wendland(point.length() / h));
        let sum = |me: &Particle| {
            all.iter().map(|(_, other)| wendland(me.position.distance(other.position) / h)).sum::<f64>()
        };
        self.particles.iter().map(|me| scale * sum(me)).collect()
    }

    /// Turns `wendland_slope` into the weight that gives a lattice the moment matrix I.
    fn slope_scale(&self) -> f64 {
        self.on_lattice(|point| wendland_slope(point.length() / self.h()) * point.x * point.x).recip()
    }

    /// Each particle's M, and the sum of its offsets by their slopes.
    pub fn moments(&self) -> Vec<(DMat3, DVec3)> {
        let (all, h, scale, ro0) =
            (self.with_images(true), self.h(), self.slope_scale(), self.simulation.live.ro0);
        let moment = |me: &Particle| {
            let offsets =
                all.iter().map(|(_, other)| me.position - other.position).filter(|r| r.length() < h);
            let offsets = Vec::from_iter(offsets);
            let sum = offsets.iter().map(|r| *r * wendland_slope(r.length() / h)).sum::<DVec3>();
            let terms = offsets
                .into_iter()
                .map(|r| DMat3::from_cols(r * r.x, r * r.y, r * r.z) * wendland_slope(r.length() / h));
            (terms.sum::<DMat3>() * scale * ro0 / me.density.max(ro0), sum)
        };
        self.particles.iter().map(moment).collect()
    }

    /// What the step leaves for the next one: each particle's jitter and agitation.
    pub fn disorder(&self) -> Vec<(DVec3, f64)> {
        let (all, h, scale) = (self.with_images(true), self.h(), self.slope_scale());
        let weights = self.on_lattice(|point| wendland_slope(point.length() / h)) - wendland_slope(0.0);
        let disorder = |me: &Particle| {
            let near = all.iter().filter(|(_, other)| me.position.distance(other.position) < h);
            let (mean, squares) = near.fold((DVec3::ZERO, 0.0), |(mean, squares), (_, other)| {
                let (offset, relative) = (me.position - other.position, other.velocity - me.velocity);
                let slope = wendland_slope(offset.length() / h);
                (
                    mean + slope / weights * relative,
                    squares + scale * slope * relative.dot(offset.normalize_or_zero()).powi(2),
                )
            });
            (mean, self.simulation.live.spacing * squares.sqrt())
        };
        self.particles.iter().map(disorder).collect()
    }

    /// What gives a layer that slides at `speed` the stress of u⁺ = 8.3 y⁺^(1/7), if that is more than the laminar one.
    fn wall_viscosity(&self, speed: f64) -> f64 {
        let live = &self.simulation.live;
        let (viscosity, height) = (live.liquids[0].viscosity, live.spacing / 2.0);
        let friction_speed =
            (speed / 8.3 * (viscosity / (live.ro0 * height)).powf(1.0 / 7.0)).powf(7.0 / 8.0);
        (live.ro0 * friction_speed.powi(2) * height / speed).max(viscosity)
    }

    /// Each acceleration, and the sum of its terms' sizes, which is what rounding errors scale with.
    pub fn accelerations(&self, moments: &[(DMat3, DVec3)], least_pressures: &[f32]) -> Vec<(DVec3, f64)> {
        let (all, h, live) = (self.with_images(true), self.h(), &self.simulation.live);
        let (scale, params) = (live.ro0 * self.slope_scale(), self.simulation.state.params);
        let relief = |particle: &Particle| (1.1 * live.ro0 / particle.density).min(1.0).powi(2);
        let weights = self.on_lattice(|point| wendland_slope(point.length() / h)) - wendland_slope(0.0);
        // The stress over ρ², and the push that the neighbours take the reaction of.
        let source = |index: usize, particle: &Particle| {
            let ((moment, offsets), flip) = (moments[index], DMat3::from_diagonal(particle.flip));
            let [spray, top_layer] = [0.55f64, 0.7].map(|eigenvalue| eigenvalue.powi(3));
            let bulk = ((moment.determinant() - spray) / (top_layer - spray)).clamp(0.0, 1.0);
            let order = 0.15 * (particle.pressure.abs() / live.ro0 + f64::from(params.layer_energy)).sqrt();
            let share = bulk * (1.5 - particle.agitation / order).clamp(0.0, 1.0);
            let correction =
                if share > 0.0 { (moment.inverse() - DMat3::IDENTITY) * share } else { DMat3::ZERO };
            let density = if particle.pressure < 0.0 { live.ro0 } else { particle.density };
            let stress = flip * (DMat3::IDENTITY + correction) * flip * particle.pressure / density.powi(2);
            let layers = f64::from(-least_pressures[index] / params.layer_energy) / live.ro0;
            let suction = (-particle.pressure / density.powi(2)).max(0.0);
            let ordering = 3.0 * ((layers - 5.0) / 20.0).clamp(0.0, 1.0) * suction * offsets;
            let filter = f64::from(params.filter_scale) * bulk * relief(particle) * particle.jitter;
            (stress, particle.flip * (filter + ordering / weights))
        };
        let acceleration = |(index, me): (usize, &Particle)| {
            let (own_stress, own_filter) = source(index, me);
            let near = all.iter().filter(|(_, other)| me.position.distance(other.position) < h);
            near.fold((live.gravity, live.gravity.length()), |(sum, size), (index, other)| {
                let (stress, filter) = source(*index, other);
                let (offset, relative) = (me.position - other.position, me.velocity - other.velocity);
                let approach = (-relative.dot(offset.normalize_or_zero())).max(0.0);
                let impact = if me.pressure != 0.0 || other.pressure != 0.0 {
                    relief(me) * approach.powi(2) / live.ro0
                } else {
                    0.0
                };
                let viscosity = if other.flip == DVec3::ONE {
                    live.liquids[0].viscosity
                } else {
                    self.wall_viscosity((me.velocity * other.flip.max(DVec3::ZERO)).length())
                };
                let shear = relief(me) * 2.0 * viscosity / live.ro0.powi(2);
                let terms = [
                    own_stress * offset,
                    stress * offset,
                    impact * offset,
                    own_filter - filter,
                    shear * (other.slip * other.velocity - me.velocity),
                ]
                .map(|term| scale * wendland_slope(offset.length() / h) * term);
                (
                    sum + terms.iter().sum::<DVec3>(),
                    size + terms.iter().map(|term| term.length()).sum::<f64>(),
                )
            })
        };
        self.particles.iter().enumerate().map(acceleration).collect()
    }
}
