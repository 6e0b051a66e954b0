//! The emitters on the device: see `kernels/physics/emitters.cl` and `kernels/flow/nozzles.cl`.

use glam::{IVec2, Vec2};

use super::clock::ticks;
use super::structs::{Emitter, Nozzle};
use crate::error::Result;
use crate::gpu::{Buffer, Gpu};
use crate::sim::model::Model;

/// A jet has room for this many times its first sites, for when a higher ro0 shrinks the particles.
const SPARE_SITES: f64 = 3.0;

pub struct Emitters {
    pub emitters: Buffer<Emitter>,
    pub nozzles: Buffer<Nozzle>,
    /// A square lattice from its centre out, in spacings. A jet takes as many points as its area holds.
    pub sites: Buffer<Vec2>,
}

impl Emitters {
    pub fn new(gpu: &Gpu, model: &Model) -> Result<Self> {
        let on_device = |emitter: &crate::scene::Emitter| Emitter {
            start: ticks(emitter.start),
            stop: ticks(emitter.stop),
            at: (emitter.at - model.origin).as_vec3(),
            direction: emitter.direction.as_vec3(),
            across: emitter.direction.any_orthonormal_vector().as_vec3(),
            radius: emitter.radius as f32,
            speed: emitter.speed as f32,
            liquid: emitter.phase.liquid as f32,
            dye: emitter.phase.dye as f32,
            most_sites: (SPARE_SITES
                * std::f64::consts::PI
                * (emitter.radius / model.lattice.spacing).powi(2))
            .min(model.supply.capacity as f64) as u32
                + 1,
        };
        let emitters: Vec<_> = model.scene.emitters.iter().map(on_device).collect();
        // From half a layer, the volume so far is as often ahead of the flow as behind it.
        let nozzles: Vec<_> = emitters
            .iter()
            .map(|emitter| Nozzle {
                speed: emitter.speed,
                layers: 0.5,
                first_slot: u32::MAX,
                ..Nozzle::default()
            })
            .collect();

        let site_count = emitters.iter().map(|emitter| emitter.most_sites as usize).max().unwrap_or(0);
        let reach = (site_count as f64 / 3.0).sqrt() as i32 + 1;
        let mut sites: Vec<_> =
            (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |y| IVec2::new(x, y))).collect();
        // Opposite points go together, which keeps a jet centred.
        sites.sort_by_key(|site| (site.length_squared(), site.x * site.y, site.x.abs()));
        let sites: Vec<_> = sites.into_iter().take(site_count).map(IVec2::as_vec2).collect();
        Ok(Self {
            emitters: Buffer::from_slice(gpu, &emitters)?,
            nozzles: Buffer::from_slice(gpu, &nozzles)?,
            sites: Buffer::from_slice(gpu, &sites)?,
        })
    }

    /// In one step.
    pub fn most_births(&self) -> usize {
        self.emitters.len() * self.sites.len()
    }
}
