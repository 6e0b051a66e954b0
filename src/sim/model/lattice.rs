//! The one lattice that all fills are cut from, so that fills which overlap or touch share points.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DVec3, I64Vec3};

use super::SPACE;
use super::obstacles::Obstacles;
use crate::geometry::{Bounds, Line, Openings, Shape};
use crate::scene::{Amount, Fill, Scene};

/// Keeps a fill's face off a layer of points that it would hit exactly, in pitches. It differs
/// by axis, for faces at 45°.
pub const TIE_BREAK: DVec3 = DVec3::new(1.37e-6, 1e-6, 1.81e-6);

/// Whole multiples of these, less their whole parts, spread evenly over a plane or a line.
const EVEN_SPREAD: DVec3 = DVec3::new(0.754_877_666, 0.362_459_871, 0.569_840_291);

#[derive(Clone, Debug)]
pub struct Lattice {
    /// What holds the liquid: the box around the scene's containers, or else the tank.
    room: Bounds,
    /// The distance between layers along each axis.
    pub pitch: DVec3,
    /// The side of the cube that a particle takes up.
    pub spacing: f64,
    /// The axis that columns run along: the one nearest to gravity.
    pub upright: usize,
    /// 1 if layers count upward, and −1 if they count along gravity.
    up: i64,
    /// For each fill, the height that it reaches, in layers.
    levels: Vec<f64>,
}

/// One column of the lattice.
pub struct Column<'a> {
    pub index: I64Vec3,
    /// What the fills cover, from the lowest layer up.
    pub filled: &'a [Stretch],
    /// Where solids are, in order.
    pub blocked: &'a [Range<f64>],
    /// `filled` without `blocked`: the particles.
    pub liquid: &'a [Stretch],
}

/// Layers of one column that take their velocity from one fill.
#[derive(Clone, Debug)]
pub struct Stretch {
    pub layers: Range<i64>,
    pub fill: usize,
}

impl Lattice {
    /// Layers count from the room's low end. Where liquid meets the high end too, whole layers must fit the room, or the last would
    /// leave a gap or be squeezed. The other axes make up for the stretch.
    pub fn new(scene: &Scene, spacing: f64) -> Self {
        let (room, domain) = (Obstacles::new(scene).room(spacing), &scene.settings.domain);
        let liquid = fill_bounds(scene).fold(Bounds::around([]), Bounds::union);
        let must_fit = |axis: &usize| domain.periodic[*axis] || liquid.max[*axis] > room.max[*axis] - spacing;
        let (fitted, free): (Vec<_>, Vec<_>) = (0..3).partition(must_fit);
        let mut pitch = DVec3::splat(spacing);
        for axis in fitted {
            pitch[axis] = room.size()[axis] / (room.size()[axis] / spacing).round().max(1.0);
        }
        let shortfall = SPACE.volume(spacing) / pitch.element_product();
        for &axis in &free {
            pitch[axis] *= shortfall.powf(1.0 / free.len() as f64);
        }
        let spacing = if free.is_empty() { SPACE.side(pitch.element_product()) } else { spacing };
        let upright = if domain.gravity == DVec3::ZERO { 1 } else { domain.gravity.abs().max_position() };
        let up = if domain.gravity[upright] > 0.0 { -1 } else { 1 };
        let levels = scene
            .fills
            .iter()
            .map(|fill| if fill.amount.is_some() { f64::NEG_INFINITY } else { f64::INFINITY });
        let mut lattice = Self { room, pitch, spacing, upright, up, levels: levels.collect() };
        for (number, fill) in scene.fills.iter().enumerate() {
            if let Some(amount) = fill.amount {
                lattice.levels[number] = f64::INFINITY;
                lattice.levels[number] = lattice.level_for(amount, number, scene);
            }
        }
        lattice
    }

    /// Infinite if the fill has too little room.
    fn level_for(&self, amount: Amount, fill: usize, scene: &Scene) -> f64 {
        let shape = &scene.fills[fill].shape;
        // By how many points the room in a layer changes at each height.
        let (mut changes, mut room, mut taken) = (BTreeMap::<i64, f64>::new(), 0.0, 0.0);
        let Ok(()) = self.for_each_column(scene, |column| {
            for Stretch { layers, fill: other } in column.liquid {
                if *other == fill {
                    let heights = if self.up > 0 { layers.clone() } else { 1 - layers.end..1 - layers.start };
                    *changes.entry(heights.start).or_default() += 1.0;
                    *changes.entry(heights.end).or_default() -= 1.0;
                    room += (layers.end - layers.start) as f64;
                } else if matches!(amount, Amount::Share(_)) {
                    let is_within = |layer: &i64| {
                        shape.contains(
                            self.point(column.index + I64Vec3::AXES[self.upright] * *layer),
                            Openings::Lidded,
                        )
                    };
                    taken += layers.clone().filter(is_within).count() as f64;
                }
            }
            Ok::<_, std::convert::Infallible>(())
        });
        let mut wanted = match amount {
            Amount::Volume(volume) => volume / SPACE.volume(self.spacing),
            Amount::Share(share) => share * (room + taken),
        };
        let mut in_layer = 0.0;
        for ((&low, change), &high) in changes.iter().zip(changes.keys().skip(1)) {
            in_layer += change;
            let points = in_layer * (high - low) as f64;
            if wanted < points {
                return low as f64 + wanted / in_layer;
            }
            wanted -= points;
        }
        // The lattice measures the room to about a layer.
        let doubt = SPACE.side(room + taken).powi(2);
        changes.keys().last().filter(|_| wanted <= doubt).map_or(f64::INFINITY, |&top| top as f64)
    }

    /// The part of each fill's bounds that is inside the room and under its level.
    pub fn bounds(&self, scene: &Scene) -> impl Iterator<Item = Bounds> {
        scene.fills.iter().zip(&self.levels).filter_map(|(fill, level)| {
            let mut room = self.room;
            let layers = self.up as f64 * level + (1 - self.up) as f64 / 2.0;
            let side = if self.up > 0 { &mut room.max } else { &mut room.min };
            let axis = self.upright;
            side[axis] = (self.room.min[axis] + layers * self.pitch[axis])
                .clamp(self.room.min[axis], self.room.max[axis]);
            fill.shape.bounds().intersection(room)
        })
    }

    /// The first fill that has too little room for its amount.
    pub fn overfull(&self, scene: &Scene) -> Option<usize> {
        scene
            .fills
            .iter()
            .zip(&self.levels)
            .position(|(fill, level)| fill.amount.is_some() && level.is_infinite())
    }

    /// Those of `layers` that lie under the fill's level. The columns take turns at its last layer, which is only partly full.
    fn under_level(&self, layers: Range<i64>, fill: usize, column: I64Vec3) -> Range<i64> {
        let turn = column.as_dvec3().dot(EVEN_SPREAD).rem_euclid(1.0);
        let top = (self.levels[fill] + turn).floor().clamp(-1e15, 1e15) as i64;
        if self.up > 0 { layers.start..layers.end.min(top) } else { layers.start.max(1 - top)..layers.end }
    }

    pub fn point(&self, index: I64Vec3) -> DVec3 {
        self.room.min + (index.as_dvec3() + 0.5) * self.pitch
    }

    /// The layers along `axis` that lie in `span` and in the room.
    pub fn layers(&self, axis: usize, span: Range<f64>) -> Range<i64> {
        let in_pitches = |at: f64| (at - self.room.min[axis]) / self.pitch[axis];
        let whole = (in_pitches(self.room.max[axis]) + TIE_BREAK[axis]).floor();
        let first_from = |at: f64| (in_pitches(at) - 0.5 + TIE_BREAK[axis]).ceil().clamp(0.0, whole) as i64;
        first_from(span.start)..first_from(span.end)
    }

    /// Calls `visit` for each column that a fill covers. Where fills overlap, the later one counts.
    pub fn for_each_column<E>(
        &self,
        scene: &Scene,
        mut visit: impl FnMut(Column) -> Result<(), E>,
    ) -> Result<(), E> {
        let (across, along) = ((self.upright + 1) % 3, (self.upright + 2) % 3);
        let reach = |bounds: Bounds, axis: usize| self.layers(axis, bounds.min[axis]..bounds.max[axis]);
        let reaches: Vec<_> = scene
            .fills
            .iter()
            .map(|fill| {
                if reach(fill.shape.bounds(), self.upright).is_empty() {
                    [0..0, 0..0]
                } else {
                    [across, along].map(|axis| reach(fill.shape.bounds(), axis))
                }
            })
            .collect();
        let (mut found, mut filled, mut liquid, obstacles) =
            (Vec::new(), Vec::new(), Vec::new(), Obstacles::new(scene));
        let line_through = |index| Line::along(self.upright, self.point(index) - TIE_BREAK * self.pitch);
        for slice in merged(reaches.iter().map(|[slices, _]| slices.clone()).collect()).into_iter().flatten()
        {
            let index = |line| I64Vec3::AXES[across] * slice + I64Vec3::AXES[along] * line;
            found.clear();
            for (fill, [_, lines]) in
                reaches.iter().enumerate().filter(|(_, [slices, _])| slices.contains(&slice))
            {
                for line in lines.clone() {
                    let spans = scene.fills[fill].shape.spans(line_through(index(line)), Openings::Lidded);
                    let layers = spans.into_iter().map(|span| self.layers(self.upright, span));
                    found.extend(
                        layers
                            .filter(|layers| !layers.is_empty())
                            .map(|layers| (line, Stretch { layers, fill })),
                    );
                }
            }
            found.sort_by_key(|(line, _)| *line);
            for in_line in found.chunk_by(|a, b| a.0 == b.0) {
                filled.clear();
                in_line.iter().for_each(|(_, stretch)| {
                    let layers = self.under_level(stretch.layers.clone(), stretch.fill, index(in_line[0].0));
                    // An amount goes on top of what is there.
                    let there =
                        if scene.fills[stretch.fill].amount.is_some() { filled.clone() } else { Vec::new() };
                    lay_over(&mut filled, layers, Some(stretch.fill));
                    there.into_iter().for_each(|kept| lay_over(&mut filled, kept.layers, Some(kept.fill)));
                });
                let (index, blocked) =
                    (index(in_line[0].0), obstacles.blocked(line_through(index(in_line[0].0))));
                liquid.clone_from(&filled);
                blocked
                    .iter()
                    .for_each(|span| lay_over(&mut liquid, self.layers(self.upright, span.clone()), None));
                visit(Column { index, filled: &filled, blocked: &blocked, liquid: &liquid })?;
            }
        }
        Ok(())
    }

    /// A lattice measures a round or tilted container only to some percent, which a sealed one would turn into pressure.
    /// So `count` particles that fill the containers share their true volume.
    pub fn share_out_containers(&mut self, scene: &Scene, count: u64) {
        let obstacles = Obstacles::new(scene);
        let Some(fill) = scene.fills.first().filter(|_| obstacles.has_containers() && count > 0) else {
            return;
        };
        let Some(volume) = obstacles.finer_volume(count) else { return };
        let mut full = scene.clone();
        full.fills = vec![Fill { shape: Shape::Box(self.room), amount: None, ..fill.clone() }];
        if (Self { levels: vec![f64::INFINITY], ..self.clone() }).count(&full).0 == count {
            self.spacing = SPACE.side(volume / count as f64);
        }
    }

    /// Particles in all, and whether each fill has any of them.
    pub fn count(&self, scene: &Scene) -> (u64, Vec<bool>) {
        let (mut count, mut used) = (0, vec![false; scene.fills.len()]);
        let Ok(()) = self.for_each_column(scene, |column| {
            for stretch in column.liquid {
                count += stretch.layers.end.abs_diff(stretch.layers.start);
                used[stretch.fill] = true;
            }
            Ok::<_, std::convert::Infallible>(())
        });
        (count, used)
    }
}

/// The part of each fill's bounds that is inside the tank.
pub fn fill_bounds(scene: &Scene) -> impl Iterator<Item = Bounds> {
    scene.fills.iter().filter_map(|fill| fill.shape.bounds().intersection(scene.tank()))
}

fn merged(mut ranges: Vec<Range<i64>>) -> Vec<Range<i64>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let joins = next.start <= kept.end;
        if joins {
            kept.end = kept.end.max(next.end);
        }
        joins
    });
    ranges
}

/// Gives `layers` of the ordered `column` to `fill`, or empties them.
fn lay_over(column: &mut Vec<Stretch>, layers: Range<i64>, fill: Option<usize>) {
    if layers.is_empty() {
        return;
    }
    let first = column.partition_point(|old| old.layers.end <= layers.start);
    let end = column.partition_point(|old| old.layers.start < layers.end);
    let covered = &column[first..end];
    let below = covered.first().map(|old| Stretch { layers: old.layers.start..layers.start, fill: old.fill });
    let above = covered.last().map(|old| Stretch { layers: layers.end..old.layers.end, fill: old.fill });
    let parts = [below, fill.map(|fill| Stretch { layers, fill }), above];
    column.splice(first..end, parts.into_iter().flatten().filter(|part| !part.layers.is_empty()));
}
