//! Free bodies: see `kernels/physics/bodies.cl` and `film.cl`.

use super::{Declaration, Physics};
use crate::error::Result;
use crate::geometry::principal_axes;
use crate::gpu::{Buffer, Gpu, Kernel, Program};
use crate::scene::{Scene, Spring};
use crate::sim::model::Model;
use crate::sim::state::Field::{Phase, Position, Surface, Velocity};
use crate::sim::state::solids::CONTACT_TEAMS;
use crate::sim::state::solids::pivot;
use crate::sim::state::structs;
use crate::sim::state::{State, recipe_of};

/// Finding the film under a body takes a search. Held for longer, the spike of an impact throws the body.
const FILM_EVERY: u64 = 4;

/// In crossings of the liquid by sound. Until the liquid has closed in on a body, the film would shove it.
const FILM_ONSET: f32 = 4.0;

pub static DECLARATION: Declaration = Declaration {
    name: "the bodies",
    is_on: |now| now.model.has_bodies(),
    fields: &[],
    takes_over: None,
    longest_step: |now| {
        now.model
            .scene
            .springs
            .iter()
            .fold(now.step, |step, spring| step.min(step_for(spring, &now.model.scene)))
    },
    build: |gpu, model| Ok(Box::new(Bodies::new(gpu, model)?)),
};

/// A body swings on all its springs by at most this many radians in a step, and their damping takes at most this share of its speed.
const MOST_SWING: f64 = 0.3;

fn step_for(spring: &Spring, scene: &Scene) -> f64 {
    let Some(body) = &scene.solids[spring.solid].body else { return f64::INFINITY };
    let count = scene.springs.iter().filter(|other| other.solid == spring.solid).count() as f64;
    let give = count
        * (body.mass.recip()
            + spring.at.distance_squared(body.center) / principal_axes(body.inertia).1.min_element());
    MOST_SWING / (give * spring.stiffness).sqrt().max(give * spring.damping)
}

pub struct Bodies {
    find_contacts: Kernel,
    kick: Kernel,
    sense_film: Kernel,
    springs: Buffer<structs::Spring>,
}

impl Bodies {
    pub fn new(gpu: &Gpu, model: &Model) -> Result<Self> {
        let program = Program::build(gpu, recipe_of(&["physics/bodies.cl", "physics/film.cl"], model))?;
        let kernel = |name| Kernel::new(&program, name, "solids");
        let on_device = |spring: &Spring| structs::Spring {
            solid: spring.solid as u32,
            at: (spring.at - pivot(&model.scene.solids[spring.solid])).as_vec3(),
            anchor: (spring.anchor - model.origin).as_vec3(),
            stiffness: spring.stiffness as f32,
            length: spring.length as f32,
            damping: spring.damping as f32,
        };
        Ok(Self {
            find_contacts: kernel("find_contacts")?,
            kick: kernel("kick_bodies")?,
            sense_film: kernel("sense_film")?,
            springs: Buffer::from_slice(gpu, &Vec::from_iter(model.scene.springs.iter().map(on_device)))?,
        })
    }

    pub fn kick(&self, State { params, hand, status, world, .. }: &State, contacts_only: bool) -> Result<()> {
        let (all, points, keys) = (world.arguments(), &world.points, &world.contact_keys);
        let teams = params.solid_count as usize * CONTACT_TEAMS;
        self.find_contacts.launch_teams(teams, &[params, &all, points, &(points.len() as u32), keys])?;
        self.kick.launch_teams(
            1,
            &[
                params,
                hand,
                status,
                &all,
                points,
                keys,
                &world.contacts,
                &self.springs,
                &(self.springs.len() as u32),
                &u32::from(contacts_only),
            ],
        )
    }
}

impl Physics for Bodies {
    fn correct(&self, state: &State) -> Result<()> {
        // A pressure solve has given them their kick, since they take part in its iterations.
        self.kick(state, state.solves_pressure())?;
        let Some(number) = state.step_number.filter(|number| number.is_multiple_of(FILM_EVERY)) else {
            return Ok(());
        };
        let State { params, world, particles: p, .. } = state;
        let onset = (number as f32 * params.per_crossing / FILM_ONSET).min(1.0);
        self.sense_film.launch_teams(
            params.solid_count as usize,
            &[
                &state.neighbours(),
                &world.arguments(),
                &world.patches,
                &p[Position],
                &p[Velocity],
                &p[Surface],
                &p[Phase],
                &onset,
            ],
        )
    }
}
