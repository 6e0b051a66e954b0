//! The method in double precision: every pair, every wall image and every periodic copy, with no grid.

use glam::DVec3;

use crate::sim::Simulation;

#[derive(Clone, Copy, Debug)]
pub struct Particle {
    pub position: DVec3,
    pub velocity: DVec3,
    /// What viscosity sees of the velocity: less along a wall, in an image.
    pub slip: DVec3,
    pub density: f64,
    pub pressure: f64,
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
        self.simulation.liquid.h()
    }

    /// Σ f over a cubic lattice at the rest spacing.
    fn on_lattice(&self, f: impl Fn(DVec3) -> f64) -> f64 {
        let points = (0..11 * 11 * 11)
            .map(|n| DVec3::new((n % 11) as f64, (n / 11 % 11) as f64, (n / 121) as f64) - 5.0);
        points.map(|point| f(point * self.simulation.liquid.spacing)).sum()
    }

    /// Each particle with its index, then its copies beyond the faces that are within 2h of the tank.
    pub fn with_images(&self, mirrors: bool) -> Vec<(usize, Particle)> {
        let (tank, liquid) = (self.simulation.model.tank(), &self.simulation.liquid);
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
                        image.slip *= 1.0 - 2.0 * liquid.friction;
                        image.slip[axis] = particle.slip[axis];
                        image.velocity[axis] = -particle.velocity[axis];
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
        let scale = self.simulation.liquid.ro0 / self.on_lattice(|point| wendland(point.length() / h));
        let sum = |me: &Particle| {
            all.iter().map(|(_, other)| wendland(me.position.distance(other.position) / h)).sum::<f64>()
        };
        self.particles.iter().map(|me| scale * sum(me)).collect()
    }

    /// Each acceleration, and the sum of its terms' sizes, which is what rounding errors scale with.
    pub fn accelerations(&self) -> Vec<(DVec3, f64)> {
        let (all, h, liquid) = (self.with_images(true), self.h(), &self.simulation.liquid);
        let scale =
            liquid.ro0 / self.on_lattice(|point| wendland_slope(point.length() / h) * point.x * point.x);
        let params = self.simulation.state.params;
        let [linear, quadratic] = [params.artificial_viscosity, params.impact_viscosity].map(f64::from);
        let acceleration = |me: &Particle| {
            let near = all.iter().filter(|(_, other)| me.position.distance(other.position) < h);
            near.fold((liquid.gravity, liquid.gravity.length()), |(sum, size), (_, other)| {
                let (offset, relative) = (me.position - other.position, me.velocity - other.velocity);
                let approach = (-relative.dot(offset.normalize_or_zero())).max(0.0);
                let impact = if me.pressure + other.pressure > 0.0 { approach } else { 0.0 };
                let volumes = (me.density.max(liquid.ro0) * other.density.max(liquid.ro0)).recip();
                let pressure = me.pressure / me.density.powi(2)
                    + other.pressure / other.density.powi(2)
                    + (linear + quadratic * impact) * approach * volumes;
                let shear = 2.0 * liquid.viscosity * volumes;
                let term = scale
                    * wendland_slope(offset.length() / h)
                    * (pressure * offset - shear * (me.velocity - other.slip * other.velocity));
                (sum + term, size + term.length())
            })
        };
        self.particles.iter().map(acceleration).collect()
    }
}
