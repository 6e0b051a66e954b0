//! What is likely a mistake in a scene that runs all the same.

use glam::DVec3;

use crate::geometry::{Bounds, Line, Openings, Shape};
use crate::scene::{Emitter, Motion, Scene, Solid, meshes};

/// A jet needs this many spacings of room before it.
const JET_ROOM: f64 = 3.0;

/// `used` says whether each fill has any particles.
pub fn of(scene: &Scene, spacing: f64, used: &[bool]) -> Vec<String> {
    let tank = scene.tank();
    let sticks_out =
        |bounds: Bounds| (tank.min - bounds.min).max(bounds.max - tank.max).max_element() > spacing;
    let goes_far = |solid: &Solid| {
        let far = meshes::LARGEST * tank.size().max_element();
        matches!(&solid.motion, Motion::Table { waypoints, .. } if waypoints.iter().any(|point| point.shift.length() > far))
    };
    let notes = [
        scene.is_dry().then(|| "the tank has no liquid: add a fill or an emitter".to_owned()),
        note(
            "fill",
            scene.fills.iter().map(|fill| sticks_out(fill.shape.bounds())),
            "is cut off by the tank's walls",
        ),
        note(
            "fill",
            used.iter().map(|used| !used),
            "has no particles: it is thinner than the spacing, or a solid or a later fill covers it",
        ),
        note(
            "emitter",
            scene.emitters.iter().map(|emitter| is_blocked(emitter, scene, spacing)),
            "has a wall or a solid in its way, and delivers less or nothing",
        ),
        note(
            "solid",
            scene.solids.iter().map(goes_far),
            "moves far from the tank: its table is read as metres unless the header says `x (mm)`",
        ),
    ];
    notes
        .into_iter()
        .flatten()
        .chain(table_doubts(scene))
        .chain(large_meshes(scene))
        .chain(unused_liquids(scene))
        .collect()
}

fn table_doubts(scene: &Scene) -> impl Iterator<Item = String> {
    let solids =
        scene.solids.iter().enumerate().map(|(index, solid)| (format!("solid.{index}"), &solid.motion));
    [("domain".to_owned(), &scene.motion)].into_iter().chain(solids).flat_map(|(owner, motion)| {
        let doubts = if let Motion::Table { doubts, .. } = motion { &doubts[..] } else { &[] };
        doubts.iter().map(move |doubt| format!("{owner}.motion: {doubt}"))
    })
}

fn unused_liquids(scene: &Scene) -> impl Iterator<Item = String> {
    (1..).zip(&scene.liquids).filter(|(number, _)| scene.phases().all(|phase| phase.liquid != *number)).map(
        |(_, name)| {
            format!(
                "no fill or emitter has liquid.{name}, which still slows the run: mend its name, or delete it"
            )
        },
    )
}

pub fn large_meshes(scene: &Scene) -> impl Iterator<Item = String> {
    scene.objects.iter().filter_map(|object| {
        let Shape::Mesh(placed) = scene.shape_of(object.id)? else { return None };
        let (message, help) = meshes::misfit(&placed, scene.tank(), "over twice the tank's size");
        let is_large = placed.bounds().size().max_element() > 2.0 * scene.tank().size().max_element();
        is_large.then(|| format!("{}: {message}; {help}", object.id))
    })
}

fn note(list: &str, holds: impl Iterator<Item = bool>, remark: &str) -> Option<String> {
    let mut found = holds.enumerate().filter(|(_, holds)| *holds);
    Some(match (found.next()?.0, found.count()) {
        (only, 0) => format!("{list}.{only} {remark}"),
        (first, more) => format!("{list}.{first}, like {more} more, {remark}"),
    })
}

/// By the tank or a fixed solid, along the jet's axis or four lines near its rim.
fn is_blocked(emitter: &Emitter, scene: &Scene, spacing: f64) -> bool {
    let (tank, room, (across, up)) =
        (scene.tank(), JET_ROOM * spacing, emitter.direction.any_orthonormal_pair());
    [DVec3::ZERO, across, -across, up, -up].iter().any(|aside| {
        let line = Line { origin: emitter.at + 0.7 * emitter.radius * aside, direction: emitter.direction };
        let mut fixed = scene
            .solids
            .iter()
            .filter(|solid| !solid.hollow && solid.body.is_none() && solid.motion == Motion::Still);
        line.at(room).clamp(tank.min, tank.max) != line.at(room)
            || fixed.any(|solid| {
                solid.shape.spans(line, Openings::Open).iter().any(|span| span.start < room && span.end > 0.0)
            })
    })
}
