//! Checks that span several keys.

use super::{List, Motion, ObjectId, Scene};
use crate::error::{Error, Result};
use crate::param::{AXES, FACES, domain};
use crate::text;

impl Scene {
    pub fn check(&self) -> Result<()> {
        self.check_tank()?;
        self.check_faces()?;
        super::liquids::check_densities(&self.settings, &self.liquids)?;
        let tank = self.tank();
        let is_outside = |id: &ObjectId| match id.list {
            List::Emitter => {
                self.emitters[id.index].at.clamp(tank.min, tank.max) != self.emitters[id.index].at
            }
            // An anchor may lie anywhere.
            List::Spring => false,
            List::Probe if self.probes[id.index].solid.is_some() => false,
            // It may yet come in.
            List::Solid
                if self.solids[id.index].motion != Motion::Still || self.solids[id.index].body.is_some() =>
            {
                false
            }
            // A sheet has no thickness.
            _ => self.shape_of(*id).is_some_and(|shape| {
                shape
                    .bounds()
                    .grown(if id.list == List::Solid { 1e-9 } else { 0.0 })
                    .intersection(tank)
                    .is_none()
            }),
        };
        let Some(id) = self.objects.iter().map(|object| object.id).find(is_outside) else { return Ok(()) };
        let bounds = self.shape_of(id).map_or(tank, |shape| shape.bounds());
        let error = Error::input(format!(
            "{id} lies outside the tank, from {} to {}",
            text::point(bounds.min, tank.size()),
            text::point(bounds.max, tank.size())
        ))
        .help(format!(
            "move it between domain.min = {} and domain.max = {}, or enlarge the tank",
            text::point(tank.min, tank.size()),
            text::point(tank.max, tank.size())
        ));
        Err(self.blame(&[&id.to_string()], error))
    }

    fn check_faces(&self) -> Result<()> {
        let settings = &self.settings.domain;
        let Some(face) = (0..FACES.len()).find(|&face| settings.open[face] && settings.periodic[face % 3])
        else {
            return Ok(());
        };
        let error = Error::input(format!("the face {} is both open and periodic", FACES[face]))
            .help("take it out of domain.open or domain.periodic");
        Err(self.blame(&[domain::open.key], error))
    }

    pub(super) fn check_tank(&self) -> Result<()> {
        let tank = self.tank();
        match (0..3).find(|&axis| tank.size()[axis] <= 0.0) {
            None => Ok(()),
            Some(axis) => {
                let error = Error::input(format!("the tank has no size along {}", AXES[axis]))
                    .help("make each number of domain.max greater than that of domain.min");
                Err(self.blame(&[domain::max.key, domain::min.key], error))
            }
        }
    }
}
