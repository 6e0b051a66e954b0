//! The room that the solids leave for liquid at the start.

use std::ops::Range;

use glam::{BVec3, DVec3};

use super::SPACE;
use crate::geometry::{Bounds, Line, Openings, Shape};
use crate::scene::{Scene, Solid};

/// Lines that the free volume is measured along.
const LINES: usize = 4096;

/// Enough to double a lattice's tie-break up to a spacing, from three faces in turn.
const MOST_STRIDES: usize = 64;

pub struct Obstacles<'a> {
    scene: &'a Scene,
    /// If there are any, liquid is only inside them.
    containers: Vec<&'a Solid>,
}

impl<'a> Obstacles<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self { scene, containers: scene.solids.iter().filter(|solid| solid.is_container()).collect() }
    }

    /// The part of the tank that the containers take up at the start. Along a periodic axis, or one along which that is less
    /// than a `spacing`, it is all of it.
    pub fn room(&self, spacing: f64) -> Bounds {
        let tank = self.scene.tank();
        let corners = self.containers.iter().flat_map(|solid| {
            solid.shape.bounds().corners().map(|corner| solid.motion.start().transform_point3(corner))
        });
        let Some(room) = Bounds::around(corners).intersection(tank) else { return tank };
        let is_whole =
            BVec3::from(self.scene.settings.domain.periodic) | room.size().cmplt(DVec3::splat(spacing));
        Bounds {
            min: DVec3::select(is_whole, tank.min, room.min),
            max: DVec3::select(is_whole, tank.max, room.max),
        }
    }

    /// Where `line` has no room for liquid, by rising start. A sheet is a span of no length.
    pub fn blocked(&self, line: Line) -> Vec<Range<f64>> {
        let solids = self.scene.solids.iter().filter(|solid| !solid.is_container());
        let openings = |solid: &Solid| if solid.is_hull() { Openings::Lidded } else { Openings::Open };
        let mut blocked: Vec<_> =
            solids.flat_map(|solid| self.spans(solid, &solid.shape, line, openings(solid))).collect();
        if !self.containers.is_empty() {
            let inside = self
                .containers
                .iter()
                .flat_map(|solid| self.spans(solid, &solid.shape, line, Openings::Held));
            blocked.extend(gaps(inside.collect(), f64::NEG_INFINITY..f64::INFINITY));
        }
        blocked.sort_by(|a, b| a.start.total_cmp(&b.start));
        blocked
    }

    /// At least the parts of `line` that are within `clearance` of a mesh.
    pub fn near_meshes(&self, line: Line, clearance: f64) -> Vec<Range<f64>> {
        let meshes = self.scene.solids.iter().filter(|solid| matches!(solid.shape, Shape::Mesh(_)));
        let around = |solid: &Solid| Shape::Box(solid.shape.bounds().grown(clearance));
        meshes.flat_map(|solid| self.spans(solid, &around(solid), line, Openings::Open)).collect()
    }

    /// `point`, moved to about `clearance` from the meshes, if it is nearer. No stride is as long as
    /// the distance to a surface, so none crosses one.
    pub fn clear_of_meshes(&self, point: DVec3, clearance: f64) -> Option<DVec3> {
        let away_from = |solid: &Solid, point: DVec3| {
            let Shape::Mesh(placed) = &solid.shape else { return None };
            let start = solid.motion.start();
            let own = start.inverse().transform_point3(point - self.laps(solid, point));
            Some(start.transform_vector3(own - placed.nearest(own, 0.9 * clearance)?))
        };
        let stride = |point: &DVec3| {
            let away = self.scene.solids.iter().filter_map(|solid| away_from(solid, *point));
            let away = away.min_by(|a, b| a.length().total_cmp(&b.length()))?;
            Some(*point + away * (clearance / away.length() - 1.0).min(0.99))
        };
        std::iter::successors(stride(&point), stride).take(MOST_STRIDES).last()
    }

    /// From `solid` to its periodic copy that is nearest to `point`.
    fn laps(&self, solid: &Solid, point: DVec3) -> DVec3 {
        let lap = self.lap();
        let center = solid.motion.start().transform_point3(solid.shape.bounds().center());
        lap * ((point - center) / self.scene.tank().size()).round()
    }

    /// The tank's size along periodic axes, and 0 along the others.
    fn lap(&self) -> DVec3 {
        DVec3::select(BVec3::from(self.scene.settings.domain.periodic), self.scene.tank().size(), DVec3::ZERO)
    }

    /// The volume that the liquid can spread over, m³.
    pub fn free_volume(mut self) -> f64 {
        // A container limits it only if nothing is poured in beside it, and nothing can spill.
        let holds = |solid: &&Solid, at: DVec3| {
            solid.shape.contains(solid.motion.start().inverse().transform_point3(at), Openings::Held)
        };
        if !self.are_sealed()
            || !self
                .scene
                .emitters
                .iter()
                .all(|emitter| self.containers.iter().any(|solid| holds(solid, emitter.at)))
        {
            self.containers.clear();
        }
        self.volume_of_room()
    }

    fn are_sealed(&self) -> bool {
        self.containers
            .iter()
            .all(|solid| !matches!(&solid.shape, Shape::Mesh(placed) if !placed.mesh.is_closed()))
    }

    /// Whether all solids are sealed containers, in which this `volume` of liquid leaves less free than one layer of a cube of it. The particles
    /// could not tell so thin a bubble from a stretch.
    pub fn hold_a_trace_of_air(&self, volume: f64, spacing: f64) -> bool {
        self.has_containers()
            && self.containers.len() == self.scene.solids.len()
            && self.are_sealed()
            && self.scene.drains.is_empty()
            && !self.scene.settings.domain.open.contains(&true)
            && self.volume_of_room() - volume < spacing * volume / SPACE.side(volume)
    }

    pub fn has_containers(&self) -> bool {
        !self.containers.is_empty()
    }

    /// [`Self::volume_of_room`], if its lines measure that better than a lattice does that has `count` points in it.
    pub fn finer_volume(&self, count: u64) -> Option<f64> {
        let volume = self.volume_of_room();
        (LINES as f64 * volume / self.room(0.0).volume() > SPACE.side(count as f64).powi(2)).then_some(volume)
    }

    /// What the solids leave for liquid at the start, m³.
    fn volume_of_room(&self) -> f64 {
        let room = self.room(0.0);
        let free =
            room.lines_along(1, LINES).flat_map(|line| gaps(self.blocked(line), room.min.y..room.max.y));
        room.volume() * free.map(|span| span.end - span.start).sum::<f64>() / (LINES as f64 * room.size().y)
    }

    /// Of `shape` as `solid` carries it, in those periodic copies along the line that are nearest to it.
    fn spans(&self, solid: &Solid, shape: &Shape, mut line: Line, openings: Openings) -> Vec<Range<f64>> {
        line.origin -= self.laps(solid, line.origin) * (1.0 - line.direction);
        let spans = shape.spans(line.transformed(solid.motion.start().inverse()), openings);
        let lap = self.lap().dot(line.direction);
        if lap == 0.0 {
            return spans;
        }
        [-lap, 0.0, lap]
            .iter()
            .flat_map(|shift| spans.iter().map(move |span| span.start + shift..span.end + shift))
            .collect()
    }
}

/// The parts of `whole` that none of `spans` covers.
fn gaps(mut spans: Vec<Range<f64>>, whole: Range<f64>) -> Vec<Range<f64>> {
    spans.sort_by(|a, b| a.start.total_cmp(&b.start));
    let (mut gaps, mut covered) = (Vec::new(), whole.start);
    for span in spans.into_iter().chain([whole.end..whole.end]) {
        gaps.extend(Some(covered..span.start.min(whole.end)).filter(|gap| !gap.is_empty()));
        covered = covered.max(span.end);
    }
    gaps
}
