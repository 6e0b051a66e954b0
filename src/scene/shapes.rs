//! Shapes in a scene file.

use glam::{DAffine3, DQuat, DVec3};

use super::fields::{Fields, Key};
use super::{meshes, motion};
use crate::error::Result;
use crate::geometry::{Bounds, PlacedMesh, Shape, Terrain};
use crate::param::{Kind, Range};

pub const NAMES: &[&str] = &["box", "sphere", "cylinder", "mesh", "terrain"];

/// With no `shape`, these keys tell which is meant.
const TELLING_KEYS: [(&str, &str); 5] =
    [("file", "mesh"), ("seed", "terrain"), ("from", "cylinder"), ("center", "sphere"), ("radius", "sphere")];

/// Sizes default to a share of the tank's.
pub(super) fn read(fields: &Fields, tank: Bounds) -> Result<Shape> {
    let implied = TELLING_KEYS.into_iter().find(|(key, _)| fields.has(key)).map_or("box", |(_, shape)| shape);
    let radius = || fields.get(Key::length("radius", "The radius."), tank.size().min_element() / 4.0);
    let shape = match fields.word("shape", NAMES, implied, "The kind of shape.")? {
        "sphere" => Shape::Sphere {
            center: fields.get(Key::place("center", "The centre."), tank.center())?,
            radius: radius()?,
        },
        "cylinder" => {
            let from =
                fields.get(Key::place("from", "The centre of one end."), tank.center().with_y(tank.min.y))?;
            let to = fields.get(Key::place("to", "The centre of the other end."), tank.center())?;
            if from.distance(to) < 1e-9 {
                return Err(fields.refuse(
                    "to",
                    "the cylinder has no length",
                    "make `from` and `to` the centres of its two ends",
                ));
            }
            Shape::Cylinder { from, to, radius: radius()? }
        }
        "mesh" => return mesh(fields, tank).map(Shape::Mesh),
        "terrain" => return terrain(fields, tank).map(Shape::Terrain),
        _ => Shape::Box(corners(fields, tank)?),
    };
    Ok(turned(shape, rotation(fields, "About x, then y, then z, through its centre.")?))
}

fn rotation(fields: &Fields, help: &'static str) -> Result<DQuat> {
    let key = Key::new("rotation", "°", Kind::Vector(Range::new(-3600.0, 3600.0)), help);
    fields.get(key, DVec3::ZERO).map(motion::rotation)
}

/// A box that no longer lies along the axes becomes a mesh.
fn turned(shape: Shape, rotation: DQuat) -> Shape {
    let center = shape.bounds().center();
    let turn = DAffine3::from_rotation_translation(rotation, center) * DAffine3::from_translation(-center);
    match shape {
        _ if rotation == DQuat::IDENTITY => shape,
        Shape::Cylinder { from, to, radius } => {
            Shape::Cylinder { from: turn.transform_point3(from), to: turn.transform_point3(to), radius }
        }
        Shape::Box(_) => {
            let upright = shape.surface();
            Shape::Mesh(PlacedMesh::new(upright.mesh, turn * upright.placement))
        }
        _ => shape,
    }
}

fn corners(fields: &Fields, usual: Bounds) -> Result<Bounds> {
    let bounds = Bounds {
        min: fields.get(Key::place("min", "The lowest corner."), usual.min)?,
        max: fields.get(Key::place("max", "The highest corner."), usual.max)?,
    };
    if bounds.size().min_element() <= 0.0 {
        return Err(fields.refuse(
            "max",
            "the box has no volume",
            "make each number of `max` greater than that of `min`",
        ));
    }
    Ok(bounds)
}

fn mesh(fields: &Fields, tank: Bounds) -> Result<PlacedMesh> {
    let file = fields.file("An STL, OBJ or PLY file.")?;
    let scale = fields.get(
        Key::new(
            "scale",
            "",
            Kind::Number(Range::new(1e-9, 1e9)),
            "Metres for each unit of the file: 0.001 for millimetres.",
        ),
        1.0,
    )?;
    let rotation = rotation(fields, "About x, then y, then z. [-90, 0, 0] stands a z-up mesh upright.")?;
    let position = fields.get(Key::place("position", "Where the file's origin goes."), DVec3::ZERO)?;
    let mesh = meshes::load(&file).map_err(|reason| {
        file.refuse(fields, &reason, "give a whole STL, OBJ or PLY file, simplified if it is too large; paths count from the scene file")
    })?;
    let placed = PlacedMesh::new(
        mesh,
        DAffine3::from_scale_rotation_translation(DVec3::splat(scale), rotation, position),
    );
    if placed.bounds().size().max_element() > meshes::LARGEST * tank.size().max_element() {
        let (message, help) = meshes::misfit(&placed, tank, "far larger than the tank");
        return Err(fields.refuse("scale", &message, &help));
    }
    Ok(placed)
}

fn terrain(fields: &Fields, tank: Bounds) -> Result<Terrain> {
    let bounds = corners(fields, Bounds { max: tank.max.with_y(tank.min.y + tank.size().y / 4.0), ..tank })?;
    let count = |name, most: f64, help, usual: f64| {
        fields
            .get(Key::new(name, "", Kind::Count(Range::new(usual.min(1.0), most)), help), usual)
            .map(|count| count as u32)
    };
    Ok(Terrain {
        bounds,
        seed: count("seed", u32::MAX.into(), "Each seed gives other hills.", 0.0)?,
        octaves: count("octaves", 12.0, "Layers of ever finer hills.", 4.0)?,
        roughness: fields.get(
            Key::new(
                "roughness",
                "",
                Kind::Number(Range::new(0.0, 1.0)),
                "Each layer's height over that of the one before.",
            ),
            0.4,
        )?,
        wavelength: fields.get(
            Key::length("wavelength", "The distance between the largest hills."),
            bounds.size().x.max(bounds.size().z) / 3.0,
        )?,
    })
}
