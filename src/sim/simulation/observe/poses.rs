//! Where the tank and the solids are.

use glam::{DAffine3, DVec3};

use crate::error::Result;
use crate::sim::Simulation;
use crate::sim::state::solids;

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
}
