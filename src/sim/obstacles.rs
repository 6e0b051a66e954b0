//! The room that the solids leave for liquid at the start.

use std::ops::Range;

use glam::{BVec3, DVec3};

use crate::geometry::{Line, Openings};
use crate::scene::{Scene, Solid};

/// Lines that the free volume is measured along.
const LINES: usize = 4096;

pub struct Obstacles<'a> {
    scene: &'a Scene,
    /// If there are any, liquid is only inside them.
    containers: Vec<&'a Solid>,
}

impl<'a> Obstacles<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self { scene, containers: scene.solids.iter().filter(|solid| solid.hollow).collect() }
    }

    /// Where `line` has no room for liquid, by rising start. A sheet is a span of no length.
    pub fn blocked(&self, line: Line) -> Vec<Range<f64>> {
        let solids = self.scene.solids.iter().filter(|solid| !solid.hollow);
        let mut blocked: Vec<_> = solids.flat_map(|solid| self.spans(solid, line, Openings::Open)).collect();
        if !self.containers.is_empty() {
            let inside = self.containers.iter().flat_map(|solid| self.spans(solid, line, Openings::Held));
            blocked.extend(gaps(inside.collect(), f64::NEG_INFINITY..f64::INFINITY));
        }
        blocked.sort_by(|a, b| a.start.total_cmp(&b.start));
        blocked
    }

    /// The volume that the liquid can spread over, m³.
    pub fn free_volume(mut self) -> f64 {
        let tank = self.scene.tank();
        // A container limits it only if nothing is poured in beside it, and nothing can spill.
        let holds = |solid: &&Solid, at: DVec3| {
            solid.shape.contains(solid.motion.start().inverse().transform_point3(at), Openings::Held)
        };
        let is_sealed = |solid: &&Solid| !matches!(&solid.shape, crate::geometry::Shape::Mesh(placed) if !placed.mesh.is_closed());
        if !self.containers.iter().all(is_sealed)
            || !self
                .scene
                .emitters
                .iter()
                .all(|emitter| self.containers.iter().any(|solid| holds(solid, emitter.at)))
        {
            self.containers.clear();
        }
        let bounds = self
            .containers
            .iter()
            .filter(|solid| solid.motion.start() == glam::DAffine3::IDENTITY)
            .map(|solid| solid.shape.bounds());
        let region = bounds
            .clone()
            .reduce(|a, b| a.union(b))
            .filter(|_| bounds.count() == self.containers.len())
            .and_then(|bounds| bounds.intersection(tank))
            .unwrap_or(tank);
        let free = region
            .lines_along(1, LINES)
            .flat_map(|line| gaps(self.blocked(line), region.min.y..region.max.y));
        region.volume() * free.map(|span| span.end - span.start).sum::<f64>()
            / (LINES as f64 * region.size().y)
    }

    /// Of the periodic copies of `solid` along the line that are nearest to it.
    fn spans(&self, solid: &Solid, mut line: Line, openings: Openings) -> Vec<Range<f64>> {
        let (size, start) = (self.scene.tank().size(), solid.motion.start());
        let laps = ((line.origin - start.transform_point3(solid.shape.bounds().center())) / size).round();
        let periodic = BVec3::from(self.scene.settings.domain.periodic);
        line.origin -= DVec3::select(periodic & line.direction.cmpeq(DVec3::ZERO), laps * size, DVec3::ZERO);
        let spans = solid.shape.spans(line.transformed(start.inverse()), openings);
        let lap = DVec3::select(periodic, size, DVec3::ZERO).dot(line.direction);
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
