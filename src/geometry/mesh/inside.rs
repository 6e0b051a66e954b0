//! What a mesh encloses. A point is inside a shell if a line reaches it through an odd number of
//! that shell's faces. Shells that overlap add up, and one wholly inside another is a cavity.

use std::collections::BTreeSet;
use std::ops::Range;

use glam::{DVec2, DVec3};

use super::{Mesh, Openings};
use crate::geometry::{Bounds, Line, from_parry};

/// Vertices of a shell that must all be inside another for it to count as nested.
const NESTING_SAMPLES: usize = 24;

/// Across the axes, along which faces tend to line up.
const SLANT: DVec3 = DVec3::new(0.540_302, 0.713_9, 0.456_144);

impl Mesh {
    /// Where `line` is inside, in order. An open shell that it crosses is a span of no length.
    pub fn spans(&self, line: Line, openings: Openings) -> Vec<Range<f64>> {
        let (mut spans, mut within, mut depth, mut start) = (Vec::new(), BTreeSet::new(), 0, 0.0);
        let wants_cavities = openings == Openings::Held && self.shells.iter().any(|shell| shell.is_cavity);
        let is_inside = |depth: i32, within: &BTreeSet<u32>| {
            if wants_cavities { depth <= 0 && !within.is_empty() } else { depth > 0 }
        };
        for (t, face) in self.crossings(line) {
            let number = self.faces[face as usize].shell;
            let shell = self.shells[number as usize];
            if !shell.is_closed && openings == Openings::Open {
                spans.extend((depth <= 0 && (face as usize) < self.surface_faces).then_some(t..t));
                continue;
            }
            let was_inside = is_inside(depth, &within);
            depth += if toggle(&mut within, number) == shell.is_cavity { -1 } else { 1 };
            match (was_inside, is_inside(depth, &within)) {
                (false, true) => start = t,
                (true, false) => spans.push(start..t),
                _ => {}
            }
        }
        spans
    }

    pub(super) fn find_cavities(&mut self) {
        if self.shells.iter().filter(|shell| shell.is_closed).count() < 2 {
            return;
        }
        let mut by_shell: Vec<_> = self
            .faces
            .iter()
            .filter(|face| self.shells[face.shell as usize].is_closed)
            .map(|face| (face.shell, face.corners[2]))
            .collect();
        by_shell.sort_unstable();
        for shell in by_shell.chunk_by(|a, b| a.0 == b.0) {
            let vertices = || shell.iter().map(|&(_, corner)| self.vertices[corner as usize]);
            let extremes = [DVec3::X, DVec3::Y, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Y, DVec3::NEG_Z]
                .map(|way| vertices().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))));
            let mut samples = extremes
                .into_iter()
                .flatten()
                .chain(vertices().step_by(shell.len().div_ceil(NESTING_SAMPLES)));
            let mut around = samples.next().map(|sample| self.shells_around(sample)).unwrap_or_default();
            around.remove(&shell[0].0);
            while let Some(sample) = samples.next().filter(|_| !around.is_empty()) {
                around = &around & &self.shells_around(sample);
            }
            drop(samples);
            self.shells[shell[0].0 as usize].is_cavity = around.len() % 2 == 1;
        }
    }

    /// The closed shells that hold `point`, and not just on their surface.
    fn shells_around(&self, point: DVec3) -> BTreeSet<u32> {
        let (mut around, mut touched) = (BTreeSet::new(), BTreeSet::new());
        for (t, face) in self.crossings(Line { origin: point, direction: SLANT }) {
            let shell = self.faces[face as usize].shell;
            if t.abs() < 1e-6 * Bounds::around(self.corners(face)).size().length() {
                touched.insert(shell);
            } else if t > 0.0 && self.shells[shell as usize].is_closed {
                toggle(&mut around, shell);
            }
        }
        &around - &touched
    }

    /// Each face that `line` crosses and its t, in order. A line through an edge or a corner crosses
    /// just one of the faces that meet there.
    fn crossings(&self, line: Line) -> Vec<(f64, u32)> {
        let (across, up) = line.direction.normalize().any_orthonormal_pair();
        let meets = |node: &parry3d_f64::partitioning::BvhNode| {
            let bounds = Bounds { min: from_parry(node.aabb().mins), max: from_parry(node.aabb().maxs) };
            line.in_box(bounds.grown(1e-9 * bounds.size().max_element())).is_some()
        };
        let cross = |face: u32| {
            let corners = self.corners(face).map(|corner| corner - line.origin);
            let [a, b, c] = corners.map(|corner| DVec2::new(corner.dot(across), corner.dot(up)));
            let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            let sides = [side(b, c), side(c, a), side(a, b)];
            let depths = DVec3::from_array(
                corners.map(|corner| corner.dot(line.direction) / line.direction.length_squared()),
            );
            let t = weights.dot(depths) / weights.element_sum();
            (sides[0] != 0.0 && sides == [sides[0]; 3] && t.is_finite()).then_some((t, face))
        };
        let mut crossings: Vec<_> = self.tree.leaves(meets).filter_map(cross).collect();
        crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
        crossings
    }
}

/// Which side of the edge the origin is on. A tie is broken as if the origin had moved a little, the
/// same way for every edge (Edelsbrunner & Mücke 1990).
fn side(from: DVec2, to: DVec2) -> f64 {
    [from.perp_dot(to), from.y - to.y, to.x - from.x]
        .into_iter()
        .find(|&value| value != 0.0)
        .map_or(0.0, f64::signum)
}

/// Returns whether `shell` is now in the set.
fn toggle(set: &mut BTreeSet<u32>, shell: u32) -> bool {
    !set.remove(&shell) && set.insert(shell)
}
