//! STL, OBJ and PLY files, text or binary.

use std::io::{Cursor, Read};

use glam::DVec3;
use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{Property, PropertyAccess, PropertyAccessResult};

use super::{Mesh, unlabel};
use crate::text;

const MAX_TRIANGLES: usize = 10_000_000;

/// Cutting a concave polygon into triangles takes time with the square of its corners.
const MAX_CORNERS: usize = 20_000;

/// A binary STL file: a title, the count of triangles, and the triangles.
const STL_TITLE: usize = 80;
const STL_HEADER: usize = STL_TITLE + 4;
const STL_TRIANGLE: usize = 50;

const PLY_AXES: [&str; 3] = ["x", "y", "z"];
const PLY_CORNERS: [&str; 2] = ["vertex_indices", "vertex_index"];

#[derive(Default)]
struct Soup {
    vertices: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
}

impl Mesh {
    pub const EXTENSIONS: [&str; 3] = ["stl", "obj", "ply"];

    /// Reads the format that `extension` stands for. The error says what is wrong with the file.
    pub fn parse(extension: &str, bytes: &[u8]) -> Result<Self, String> {
        let soup = match extension.to_lowercase().as_str() {
            _ if bytes.is_empty() => Err("it is empty".into()),
            "stl" => stl(bytes),
            "obj" => obj(bytes),
            "ply" => ply(bytes),
            _ => Err("its name does not end in .stl, .obj or .ply".into()),
        }?;
        if let Some(vertex) = soup.vertices.iter().position(|vertex| !vertex.as_vec3().is_finite()) {
            return Err(format!("its vertex {} is not a finite number", vertex + 1));
        }
        let mesh = Self::new(soup.vertices, soup.triangles);
        if (0..mesh.surface_faces as u32).all(|face| mesh.surface_triangle(face).is_none()) {
            return Err("it holds no triangle with any area".into());
        }
        Ok(mesh)
    }
}

impl Soup {
    /// `corners` count from the vertex numbered `first`.
    fn add_polygon(&mut self, first: usize, corners: &[u32]) -> Result<(), String> {
        if let Some(missing) = corners.iter().find(|&&corner| first + corner as usize >= self.vertices.len())
        {
            return Err(format!("a face uses vertex {missing}, which it does not have"));
        }
        let number = |corner: usize| first as u32 + corners[corner];
        match corners.len() {
            0..3 => {}
            3 => self.triangles.push([0, 1, 2].map(number)),
            4..=MAX_CORNERS => {
                let points: Vec<_> =
                    (0..corners.len()).map(|corner| self.vertices[number(corner) as usize]).collect();
                self.triangles
                    .extend(triangulate(&points).as_chunks().0.iter().map(|triangle| triangle.map(number)));
            }
            _ => return Err(format!("a face has more than {} corners", text::count(MAX_CORNERS as u64))),
        }
        too_many(self.triangles.len())
    }
}

fn too_many(triangles: usize) -> Result<(), String> {
    if triangles > MAX_TRIANGLES {
        Err(format!("it has more than {} triangles", text::count(MAX_TRIANGLES as u64)))
    } else {
        Ok(())
    }
}

/// By ear clipping in the polygon's own plane, since a fan would cover the bays of a concave one.
fn triangulate(points: &[DVec3]) -> Vec<usize> {
    let normal: DVec3 = points.windows(2).map(|edge| (edge[0] - points[0]).cross(edge[1] - points[0])).sum();
    let Some((across, up)) = normal.try_normalize().map(|normal| normal.any_orthonormal_pair()) else {
        return Vec::new();
    };
    let flat: Vec<_> = points.iter().flat_map(|point| [point.dot(across), point.dot(up)]).collect();
    earcutr::earcut(&flat, &[], 2).unwrap_or_default()
}

/// The library would take a title that starts with `solid` for text, and a file cut short for a whole one.
fn binary_stl(bytes: &[u8], claimed: usize) -> Result<Vec<u8>, String> {
    let held = bytes.len().saturating_sub(STL_HEADER) / STL_TRIANGLE;
    if claimed > held {
        return Err(format!(
            "it is cut short: it claims {} triangles and holds {}",
            text::count(claimed as u64),
            text::count(held as u64)
        ));
    }
    too_many(claimed)?;
    Ok([&[0; STL_TITLE], &bytes[STL_TITLE..STL_HEADER + STL_TRIANGLE * claimed]].concat())
}

fn stl(bytes: &[u8]) -> Result<Soup, String> {
    let claimed =
        bytes.get(STL_TITLE..).and_then(<[u8]>::first_chunk).map(|count| u32::from_le_bytes(*count) as usize);
    let fills_file = claimed.is_some_and(|claimed| bytes.len() == STL_HEADER + STL_TRIANGLE * claimed);
    let text = if fills_file { None } else { unlabel::stl(&encoding_rs::UTF_8.decode(bytes).0) };
    let bytes = match (text, claimed) {
        (Some(text), _) => text.into_bytes(),
        (None, Some(claimed)) if bytes.contains(&0) => binary_stl(bytes, claimed)?,
        _ => return Err("it holds no facet".into()),
    };
    let mut soup = Soup::default();
    for part in mesh_loader::stl::from_slice(&bytes).map_err(|error| error.to_string())?.meshes {
        let first = soup.vertices.len();
        soup.vertices.extend(part.vertices.iter().map(|vertex| DVec3::from(vertex.map(f64::from))));
        part.faces.iter().try_for_each(|face| soup.add_polygon(first, face))?;
    }
    Ok(soup)
}

fn obj(bytes: &[u8]) -> Result<Soup, String> {
    let text = unlabel::obj(&encoding_rs::UTF_8.decode(bytes).0);
    // The library would hold them all first.
    too_many(text.lines().filter(|line| line.starts_with("f ")).count())?;
    let mut cursor = Cursor::new(text.as_bytes());
    let options = tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let (parts, _) =
        tobj::load_obj_buf(&mut cursor, &options, |_| Ok(Default::default())).map_err(|error| {
            let read = &text[..cursor.position() as usize];
            let commas = if read.lines().last().is_some_and(|line| line.contains(',')) {
                "; decimals need a point, not a comma"
            } else {
                ""
            };
            format!("{error}, at or before line {}{commas}", read.lines().count())
        })?;
    let mut soup = Soup::default();
    for tobj::Mesh { positions, indices, face_arities, .. } in parts.into_iter().map(|part| part.mesh) {
        let first = soup.vertices.len();
        soup.vertices.extend(positions.as_chunks().0.iter().copied().map(DVec3::from));
        // There are no arities where every face is a triangle.
        let (mut arities, mut rest) =
            (face_arities.into_iter().chain(std::iter::repeat(3)), indices.as_slice());
        while let Some(corners) = arities.next().and_then(|arity| rest.split_off(..arity as usize)) {
            soup.add_polygon(first, corners)?;
        }
    }
    Ok(soup)
}

/// A vertex or a face of a PLY file.
#[derive(Default)]
struct PlyElement {
    position: DVec3,
    corners: Vec<u32>,
}

impl PropertyAccess for PlyElement {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        if let Some(axis) = PLY_AXES.iter().position(|axis| *axis == name) {
            self.position[axis] = match property {
                Property::Double(value) => value,
                other => other.to_f32_lossy().map_or(f64::NAN, f64::from),
            };
        } else if PLY_CORNERS.contains(&name) {
            let Some(corners) = property.to_u32_list() else { return PropertyAccessResult::UnsupportedType };
            self.corners = corners;
        }
        PropertyAccessResult::Set
    }
}

fn ply(bytes: &[u8]) -> Result<Soup, String> {
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
    lines.find(|line| line.trim_ascii() == b"end_header").ok_or("it has no line `end_header`")?;
    let (header, body) = bytes.split_at(bytes.len() - lines.map(<[u8]>::len).sum::<usize>());
    let wanted = [&["vertex", "face"][..], &PLY_AXES, &PLY_CORNERS].concat();
    let header = unlabel::ply_header(&encoding_rs::UTF_8.decode(header).0, &wanted);
    let (parser, mut reader) = (Parser::<PlyElement>::new(), Reader::new(header.as_bytes().chain(body)));
    let header = parser.read_header(&mut reader).map_err(|error| error.to_string())?;
    if let Some(element) = header.elements.values().find(|element| element.count > bytes.len()) {
        return Err(format!(
            "it is cut short: it claims {} of `{}`",
            text::count(element.count as u64),
            element.name
        ));
    }
    header.elements.values().try_for_each(|element| too_many(element.count / 3))?;
    let payload = parser.read_payload(&mut reader, &header).map_err(|error| error.to_string())?;
    let mut soup = Soup {
        vertices: payload.get("vertex").into_iter().flatten().map(|vertex| vertex.position).collect(),
        ..Soup::default()
    };
    payload.get("face").into_iter().flatten().try_for_each(|face| soup.add_polygon(0, &face.corners))?;
    Ok(soup)
}
