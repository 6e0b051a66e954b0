//! From a heap of triangles to shells, each closed or given lids.

use glam::DVec3;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::{Face, Mesh, Shell};
use crate::geometry::Bounds;

/// Vertices closer than this share of the mesh's size are one: about what a text file rounds to.
const WELD: f64 = 1e-6;

/// Holes are flaws if together they are under this share of their shell's area, and each is under
/// half as wide as the shell. Larger ones are meant: the mouth of a cup, the ends of a pipe.
const FLAW_AREA: f64 = 0.05;

type Edge = [u32; 2];

pub(super) fn repair(vertices: Vec<DVec3>, triangles: Vec<[u32; 3]>) -> Mesh {
    let (mut vertices, triangles) = weld(&vertices, &triangles);
    let (triangles, is_doubled): (Vec<_>, Vec<_>) =
        triangles.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() % 2 == 0)).unzip();
    let (surface, count) = into_shells(&triangles);
    let mut surface = without_shared_walls(surface, &is_doubled, count);
    let (mut areas, mut bounds) = (vec![0.0; count], vec![Bounds::around([]); count]);
    for face in &surface {
        let corners = face.corners.map(|corner| vertices[corner as usize]);
        areas[face.shell as usize] += area(corners);
        bounds[face.shell as usize] = bounds[face.shell as usize].union(Bounds::around(corners));
    }

    let (mut lids, mut lid_areas, mut shells) =
        (Vec::new(), vec![0.0; count], vec![Shell { is_closed: true, is_cavity: false }; count]);
    for (shell, rim) in rims(&surface) {
        let ends = || rim.iter().flatten().map(|&end| vertices[end as usize]);
        let (middle, width) =
            (ends().sum::<DVec3>() / (2 * rim.len()) as f64, Bounds::around(ends()).size().max_element());
        let lid_area: f64 =
            rim.iter().map(|&[a, b]| area([middle, vertices[a as usize], vertices[b as usize]])).sum();
        let size = bounds[shell].size();
        let middle_side = size.element_sum() - size.min_element() - size.max_element();
        // A crack along an edge may be long, but it has no area.
        let is_wide = width > middle_side / 2.0 && lid_area > 0.01 * width * width;
        lid_areas[shell] += lid_area;
        shells[shell].is_closed &= !is_wide && lid_areas[shell] < FLAW_AREA * areas[shell];
        lids.extend(
            rim.iter().map(|&[a, b]| Face { corners: [a, b, vertices.len() as u32], shell: shell as u32 }),
        );
        vertices.push(middle);
    }
    surface.extend(lids.extract_if(.., |lid| shells[lid.shell as usize].is_closed));
    Mesh::assemble(vertices, surface, lids, shells)
}

/// Bodies that touch each bring a copy of the wall between them. Without it they are one closed body.
fn without_shared_walls(faces: Vec<Face>, is_doubled: &[bool], shells: usize) -> Vec<Face> {
    if !is_doubled.contains(&true) {
        return faces;
    }
    let those = |keeps: &dyn Fn(&Face) -> bool| -> Vec<Face> {
        faces
            .iter()
            .zip(is_doubled)
            .filter(|(face, is_doubled)| !**is_doubled || keeps(face))
            .map(|(face, _)| *face)
            .collect()
    };
    let (single, mut closes) = (those(&|_| false), vec![false; shells]);
    single.iter().for_each(|face| closes[face.shell as usize] = true);
    rims(&single).iter().for_each(|(shell, _)| closes[*shell] = false);
    // A two-sided fin is doubled too, but has a free edge.
    for same in edges(faces.iter().map(|face| face.corners)).chunk_by(|a, b| a.0 == b.0) {
        closes[faces[same[0].1 as usize].shell as usize] &= same.len() > 1;
    }
    those(&|face| !closes[face.shell as usize])
}

fn area([a, b, c]: [DVec3; 3]) -> f64 {
    (b - a).cross(c - a).length() / 2.0
}

/// The triangles come back sorted, with their corners in rising order.
fn weld(vertices: &[DVec3], triangles: &[[u32; 3]]) -> (Vec<DVec3>, Vec<[u32; 3]>) {
    let bounds = Bounds::around(triangles.iter().flatten().map(|&corner| vertices[corner as usize]));
    let (mut numbers, mut welded) = (FxHashMap::default(), Vec::new());
    let mut number = |corner: u32| {
        let vertex = vertices[corner as usize];
        *numbers
            .entry(((vertex - bounds.min) / (WELD * bounds.size().max_element())).round().as_ivec3())
            .or_insert_with(|| {
                welded.push(vertex);
                welded.len() as u32 - 1
            })
    };
    let mut triangles: Vec<_> =
        triangles.iter().filter_map(|corners| in_order(corners.map(&mut number))).collect();
    triangles.sort_unstable();

    (welded, triangles)
}

/// `None` if two corners are the same.
pub(super) fn in_order(mut corners: [u32; 3]) -> Option<[u32; 3]> {
    corners.sort_unstable();
    (corners[0] != corners[1] && corners[1] != corners[2]).then_some(corners)
}

/// Every edge of every face with that face's number, so that equal edges stand together.
fn edges(faces: impl Iterator<Item = [u32; 3]>) -> Vec<(Edge, u32)> {
    let mut edges: Vec<_> = faces
        .zip(0..)
        .flat_map(|([a, b, c], face)| [([a, b], face), ([b, c], face), ([a, c], face)])
        .collect();
    edges.sort_unstable();
    edges
}

/// Faces hang together across the edges that they share. Returns them with the count of shells.
fn into_shells(triangles: &[[u32; 3]]) -> (Vec<Face>, usize) {
    let mut groups = UnionFind::new(triangles.len());
    for pair in edges(triangles.iter().copied()).windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        groups.union(pair[0].1, pair[1].1);
    }
    let mut numbers = FxHashMap::default();
    let faces = triangles.iter().zip(groups.into_labeling()).map(|(&corners, group)| {
        let next = numbers.len() as u32;
        Face { corners, shell: *numbers.entry(group).or_insert(next) }
    });
    (faces.collect(), numbers.len())
}

/// The edges around each hole, with its shell: those that an odd number of faces share.
fn rims(faces: &[Face]) -> Vec<(usize, Vec<Edge>)> {
    let edges = edges(faces.iter().map(|face| face.corners));
    let loose: Vec<_> = edges
        .chunk_by(|a, b| a.0 == b.0)
        .filter(|same| same.len() % 2 == 1)
        .map(|same| (faces[same[0].1 as usize].shell, same[0].0))
        .collect();
    let (mut groups, mut first_at) = (UnionFind::new(loose.len()), FxHashMap::default());
    for (number, &(shell, edge)) in loose.iter().enumerate() {
        for end in edge {
            groups.union(number, *first_at.entry((shell, end)).or_insert(number));
        }
    }
    let mut grouped: Vec<_> = groups.into_labeling().into_iter().zip(loose).collect();
    grouped.sort_unstable();
    grouped
        .chunk_by(|a, b| a.0 == b.0)
        .map(|rim| (rim[0].1.0 as usize, rim.iter().map(|(_, (_, edge))| *edge).collect()))
        .collect()
}
